import { audioFromSamples, createContext, crop, row, seededRandom, totalDuration, zeros } from '@diarist/core';
import type { Segmented } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { judgeTurns, reclusterTurns, type ReviewedTurn } from './review.js';

const WIDTH = 32;
/** Three voices take turns of 3 s. */
const truth = Array.from({ length: 30 }, (_, i) => ({ start: 3 * i, end: 3 * i + 3, label: 'abc'[i % 3] }));

/** Each voice is an axis, and a window is the voices in it plus noise. */
function representation({ times }: Segmented) {
  const [vectors, random] = [zeros(times.length, WIDTH), seededRandom(1)];
  times.forEach((own, i) => {
    row(vectors, i).set(Array.from({ length: WIDTH }, () => 0.3 * (random() - 0.5)));
    for (const { start, end, label } of crop(truth, own))
      row(vectors, i)['abc'.indexOf(label)] += (end - start) / totalDuration(own);
  });
  return { vectors, metric: 'cosine' as const, weights: Float32Array.from(times, totalDuration) };
}

const review = (turns: readonly ReviewedTurn[]) => ({
  audio: audioFromSamples(new Float32Array(), 16000),
  turns,
  representation,
});
const recluster = async (turns: readonly ReviewedTurn[]) =>
  (await reclusterTurns(review(turns), createContext())).flat();

test('one fixed turn parts two voices that had one label, and a fixed turn stays even if it is wrong', async () => {
  const merged: ReviewedTurn[] = truth.map((turn) => (turn.label === 'c' ? { ...turn, label: 'a' } : turn));
  const given = merged.with(2, { ...truth[2], isFixed: true }).with(4, { ...truth[4], label: 'a', isFixed: true });
  expect(await recluster(given)).toEqual(truth.with(4, { ...truth[4], label: 'a' }));
});

test('right turns stay as they are, and so do two voices that were merged', async () => {
  const merged = truth.map((turn) => (turn.label === 'c' ? { ...turn, label: 'a' } : turn));
  expect([await recluster(truth), await recluster(merged), await recluster([])]).toEqual([truth, merged, []]);
});

test('a turn that holds two voices is the most doubtful where the other speaks, and is split there', async () => {
  const given = truth.toSpliced(9, 2, { start: 27, end: 33, label: 'a' });
  const judgements = await judgeTurns(review(given), createContext());
  expect(judgements.flatMap(({ sureness, weakest }) => (sureness < 0.9 ? [Math.floor(weakest / 3)] : []))).toEqual([
    10,
  ]);
  const [before, after] = (await recluster(given)).slice(9, 11);
  expect([before.label, after.label, Math.abs(before.end - 30) < 0.3, after.start]).toEqual([
    'a',
    'b',
    true,
    before.end,
  ]);
});

test('a turn is not given to the speaker whom it overlaps', async () => {
  const given = truth.toSpliced(1, 0, { start: 0.5, end: 2.5, label: 'b' });
  expect(await recluster(given)).toEqual(given);
});

test('two similar voices keep their turns, though their pitch varies more than they differ', async () => {
  const given = truth.map((turn, i) => ({ ...turn, label: 'ab'[i % 2] }));
  const similar = ({ times }: Segmented) => {
    const [vectors, random] = [zeros(times.length, WIDTH), seededRandom(2)];
    times.forEach(([{ start }], i) => {
      const turn = Math.floor(start / 3);
      // One is mostly high and the other low, but in every fifth turn they swap.
      const side = turn % 2 ? 1 : -1;
      row(vectors, i).set([1, 0.3 * side, (turn % 5 ? 0.55 : -0.55) * side + 2 * (random() - 0.5)]);
    });
    return { vectors, metric: 'cosine' as const, weights: Float32Array.from(times, totalDuration) };
  };
  expect((await reclusterTurns({ ...review(given), representation: similar }, createContext())).flat()).toEqual(given);
});
