import { row, seededRandom, zeros } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { linkSessions } from './link-sessions.js';

const [STEP, CEPSTRA] = [0.08, 32];

/** Whether two speakers in a row are linked, given each one's seconds, their cosine and the ratio of their cepstra's spreads. */
function areLinked(seconds: number, cosine: number, ratio: number): boolean {
  const random = seededRandom(1);
  const each = seconds / STEP;
  const labelOf = new Int32Array(2 * each).fill(1, each);
  const frames = { ...zeros(2 * each, 2 + CEPSTRA), start: 0, step: STEP, cepstra: CEPSTRA };
  frames.data.forEach((_, at) => (frames.data[at] = (random() - 0.5) * (at < each * frames.shape[1] ? 1 : ratio)));
  const sums = zeros(2, 2 + CEPSTRA);
  row(sums, 0).set([1, 0]);
  row(sums, 1).set([cosine, Math.sqrt(1 - cosine ** 2)]);
  const linked = linkSessions(frames, Int32Array.from(labelOf.keys()), labelOf, sums, { threshold: -0.48, least: 1 });
  return linked.get(1) === 0;
}

test.each([
  ['long speakers with alike cepstra and embeddings', 120, 0.8, 1.4, true],
  ['the same with unlike embeddings', 120, 0.1, 1.4, false],
  ['the same with unlike cepstra', 120, 0.8, 2, false],
  ['short speakers who are as alike', 20, 0.8, 1.4, false],
])('%s', (_, seconds, cosine, ratio, linked) => {
  expect(areLinked(seconds, cosine, ratio)).toBe(linked);
});
