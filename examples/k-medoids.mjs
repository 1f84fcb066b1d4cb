// A clusterer for the `start` slot: k-medoids over the similarities of the segments' keys.
export default {
  kind: 'start',
  /** @param {typeof import('zod')} z */
  options: (z) => ({ clusters: z.int().min(1).default(8).describe('Clusters to start with.') }),
  /**
   * @param {{ evidence: import('@diarist/binary-key').Evidence }} input
   * @param {{ clusters: number }} options
   */
  run({ evidence: { segments, blocks, similarity } }, { clusters }) {
    const all = [...segments.keys()];
    const alike = (/** @type {number} */ a, /** @type {number} */ b) => similarity.data[a * all.length + b];
    /** @type {(among: number[], worth: (segment: number) => number) => number} */
    const best = (among, worth) => among.reduce((a, b) => (worth(b) > worth(a) ? b : a));

    let medoids = all.filter((i) => i % Math.ceil(all.length / clusters) === 0);
    let nearest = all;
    for (let round = 0; round < 10; round++) {
      nearest = all.map((i) => best(medoids, (medoid) => alike(i, medoid)));
      const groups = [...new Set(nearest)].map((medoid) => all.filter((i) => nearest[i] === medoid));
      medoids = groups.map((group) => best(group, (i) => group.reduce((sum, j) => sum + alike(i, j), 0)));
    }
    // Labels go to blocks, which are shorter than segments.
    const labels = [...new Set(nearest)];
    const segmentOf = (/** @type {number} */ frame) =>
      best(all, (i) => -Math.abs(segments[i].first + segments[i].end - 2 * frame));
    return Int32Array.from(blocks, ({ first }) => labels.indexOf(nearest[segmentOf(first)]));
  },
};
