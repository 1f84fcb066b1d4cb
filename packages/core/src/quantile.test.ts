import { expect, test } from '@jest/globals';
import { lowerQuantile, quantile } from './quantile.js';

test('a quantile is one of the values, in the order of numbers, and they are left as they were', () => {
  const values = [10, -1, 9, 100];
  expect([0, 0.25, 0.5, 0.99, 1].map((share) => quantile(values, share))).toEqual([-1, 9, 10, 100, 100]);
  expect([0, 0.5, 0.99, 1].map((share) => lowerQuantile(values, share))).toEqual([-1, 9, 10, 100]);
  expect([values, quantile([], 0.5)]).toEqual([[10, -1, 9, 100], 0]);
});
