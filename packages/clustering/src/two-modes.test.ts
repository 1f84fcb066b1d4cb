import { dot, row, seededRandom, zeros } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { findTwoModes } from './two-modes.js';

/** Gaussian rows whose first column spreads most, and of which every third lies `gap` further along the second. */
function rowsWith(gap: number, seed: number) {
  const random = seededRandom(seed);
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const rows = zeros(3000, 12);
  for (let i = 0; i < 3000; i++)
    row(rows, i).set(
      row(rows, i).map((_, d) => 7 + normal() * (d === 0 ? 10 : 1) + (d === 1 && i % 3 === 0 ? gap : 0)),
    );
  return rows;
}
const best = (gap: number, seed: number) =>
  findTwoModes(rowsWith(gap, seed)).reduce((a, b) => (b.gain > a.gain ? b : a));

test.each([1, 2, 3])('it finds a gap that lies across the widest spread (seed %i)', (seed) => {
  const { direction, bias, gain, share } = best(8, seed);
  const rows = rowsWith(8, seed);
  const isFirst = (i: number) => dot(row(rows, i), direction) + bias > 0;
  expect([...Array(3000).keys()].filter((i) => (isFirst(i) === isFirst(0)) !== (i % 3 === 0)).length).toBeLessThan(3);
  expect(Math.min(share, 1 - share)).toBeCloseTo(1 / 3, 2);
  // Modes that do not touch gain half the log ratio of the variances, less the entropy of the choice between them.
  expect(gain).toBeCloseTo(Math.log(1 + (64 * 2) / 9) / 2 - Math.log(3) + (2 / 3) * Math.log(2), 1);
});

test('one Gaussian gains next to nothing', () => {
  expect(Math.abs(best(0, 4).gain)).toBeLessThan(0.005);
});

test('rows that are all the same gain nothing', () => {
  for (const { gain } of findTwoModes(zeros(50, 8))) expect(gain).toBeLessThan(1e-3);
});
