import { createContext, multiply, row } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { gaussian, matrix, range, sum } from '../../test/random.js';
import { whiten } from './whiten.js';

test('whitened vectors have zero mean and unit covariance', async () => {
  const correlated = multiply(
    matrix(500, 3, () => 5 + gaussian()),
    matrix(3, 3, (i, j) => (i <= j ? i + 1 : 0)),
  );
  const white = await whiten({ ridge: 1e-4 })(correlated, createContext());
  const mean = (term: (x: Float32Array) => number) => sum(range(500).map((t) => term(row(white, t)))) / 500;
  for (const i of range(3)) {
    expect(mean((x) => x[i])).toBeCloseTo(0, 4);
    for (const j of range(3)) expect(mean((x) => x[i] * x[j])).toBeCloseTo(Number(i === j), 2);
  }
});

test('constant vectors become zeros, not NaN', async () => {
  expect([
    ...(
      await whiten()(
        matrix(2, 2, () => 7),
        createContext(),
      )
    ).data,
  ]).toEqual([0, 0, 0, 0]);
});
