import { seededRandom } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { talk } from '../../test/cases.js';
import { score } from '../score.js';

/** Recordings of 1 s, each with the given share missed. */
const missing = (shares: number[]) => shares.map((share, i) => talk(`x ${share.toFixed(6)}-1`, `r${i}`));
const compare = (system: number[], baseline: number[]) =>
  score(missing(system.map(() => 0)), missing(system), { baseline: missing(baseline) }).comparison?.der;

test('over many equal recordings the interval is the mean within 1.96 standard errors', () => {
  const shares = Array.from({ length: 300 }, seededRandom(2));
  const { total, intervals } = score(missing(shares.map(() => 0)), missing(shares), { intervals: true });
  const error = Math.sqrt(shares.reduce((sum, share) => sum + (share - total.der) ** 2, 0)) / 300;
  expect(((intervals?.der.high ?? 0) - total.der) / error).toBeCloseTo(1.96, 0.7);
  expect((total.der - (intervals?.der.low ?? 0)) / error).toBeCloseTo(1.96, 0.7);
});

test('a system that wins on all of six recordings has p = 2 / 64, however much the recordings vary', () => {
  const shares = [0.1, 0.8, 0.3, 0.6, 0.2, 0.5];
  const close = (value: number) => expect.closeTo(value, 6);
  expect(
    compare(
      shares,
      shares.map((share) => share + 0.01),
    ),
  ).toMatchObject({ difference: close(-0.01), low: close(-0.01), high: close(-0.01), p: 2 / 64 });
});

test('with random swaps p is close to the sign test, where that applies', () => {
  // 15 wins of 20, all of one size: twice the binomial tail is 0.0414.
  const system = Array.from({ length: 20 }, (_, i) => (i < 15 ? 0.4 : 0.6));
  expect(
    compare(
      system,
      system.map(() => 0.5),
    )?.p,
  ).toBeCloseTo(0.0414, 1.7);
  expect(compare(system, system)?.p).toBe(1);
});

test('one recording gives no interval', () => {
  expect(() => score(missing([0]), missing([0.5]), { intervals: true })).toThrow('at least two');
});
