import { createContext, row } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { evidenceOf } from '../../test/evidence.js';
import { random, range, sum } from '../../test/random.js';
import { cutPieces } from './evidence.js';
import { mergeClusters, repartition, toPartition } from './partition.js';
import { viterbi } from './viterbi.js';

/** Seven blocks of three frames in two runs, with three votes a frame among five members. */
function randomEvidence() {
  const votes = { data: new Uint16Array(63).map((_, i) => (i / 20 + 3 * random()) % 5), shape: [21, 3] };
  const blocks = cutPieces(
    [
      [0, 12],
      [20, 29],
    ],
    3,
    0,
    (frame) => (frame < 20 ? frame : frame - 8),
  );
  return evidenceOf([], { votes, members: 5, step: 0.02, blocks });
}

test.each(range(5))('the path is the best of all paths (case %i)', async () => {
  const evidence = randomEvidence();
  const partition = toPartition(evidence, Int32Array.of(0, 0, 1, 1, 1, 2, 2));
  const { data } = evidence.votes;
  const likelihood = (cluster: number, member: number) => {
    const prior = (15 * (data.filter((vote) => vote === member).length + 1e-3)) / 63.005;
    return (
      (2 / 3) *
      Math.log((row(partition.votes, cluster)[member] + prior) / (sum([...row(partition.votes, cluster)]) + 15))
    );
  };
  const table = range(3).map((cluster) =>
    range(7).map((t) => sum([...data.subarray(9 * t, 9 * t + 9)].map((vote) => likelihood(cluster, vote)))),
  );
  const merit = (path: number[]) =>
    sum(path.map((cluster, t) => table[cluster][t] - (t > 0 && cluster !== path[t - 1] ? (t === 4 ? 0.2 : 1) : 0)));
  const best = Math.max(...range(3 ** 7).map((n) => merit(range(7).map((t) => Math.floor(n / 3 ** t) % 3))));

  const path = await viterbi({ switchCost: 1, pauseCost: 0.2, prior: 0.1 })({ evidence, partition }, createContext());
  expect(merit([...path])).toBeCloseTo(best, 4);
});

test('moving and merging give the partition that counting afresh gives', () => {
  const evidence = randomEvidence();
  const before = toPartition(evidence, Int32Array.of(0, 0, 1, 1, 2, 3, 3));
  const moved = Int32Array.of(3, 0, 0, 2, 2, 2, 3);
  expect(repartition(evidence, before, moved)).toEqual(toPartition(evidence, moved));
  expect(mergeClusters(before, 0, 2)).toEqual(toPartition(evidence, Int32Array.of(0, 0, 1, 1, 0, 2, 2)));
});
