import { multiply, seededRandom, transpose } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { Scope } from '../layers/scope.js';
import { createOptimizer, type OptimizerOptions } from './optimizer.js';
import { initialize } from './parameters.js';
import { rateAt } from './schedule.js';

async function prepare(scope: Scope, options: OptimizerOptions) {
  const weights = initialize(scope.parameters, 1);
  const state = { weights, first: weights.map(() => 0), second: weights.map(() => 0) };
  return { weights, step: await createOptimizer(scope.parameters, state, options) };
}

test("AdamW follows Loshchilov and Hutter's formula, with clipping, and decays only matrices", async () => {
  const scope = new Scope(true);
  scope.matrix('matrix', [2, 2], 2);
  scope.weight('bias', [2], 1);
  const { weights, step } = await prepare(scope, { optimizer: 'adamw', weightDecay: 0.1, clip: 1 });
  const naive = [...weights].map((w) => ({ w, m: 0, v: 0 }));
  const random = seededRandom(2);
  for (let t = 1; t <= 20; t++) {
    const gradient = weights.map(() => (random() - 0.5) * (t % 2 ? 5 : 0.5));
    const length = Math.hypot(...gradient);
    naive.forEach((p, i) => {
      const g = gradient[i] / Math.max(1, length);
      [p.m, p.v] = [0.9 * p.m + 0.1 * g, 0.999 * p.v + 0.001 * g * g];
      p.w -= 0.01 * (p.m / (1 - 0.9 ** t) / (Math.sqrt(p.v / (1 - 0.999 ** t)) + 1e-8) + (i < 4 ? 0.1 * p.w : 0));
    });
    expect(await step(gradient, 0.01, t)).toBeCloseTo(length, 5);
  }
  expect([...weights]).toEqual(naive.map(({ w }) => expect.closeTo(w, 5)));
});

test.each([[32, 96], [96, 32]])('a step of Muon on a %i x %i matrix is nearly orthogonal, and downhill', async (rows, columns) => {
  const scope = new Scope(true);
  scope.matrix('matrix', [rows, columns], columns);
  const { weights, step } = await prepare(scope, { optimizer: 'muon', weightDecay: 0, clip: 1 });
  const before = weights.slice();
  const random = seededRandom(3);
  const gradient = weights.map((_, i) => (random() - 0.5) * (1 + (i % 7) ** 2));
  await step(gradient.slice(), 1, 1);
  const move = { data: before.map((w, i) => (w - weights[i]) / (0.2 * Math.sqrt(96))), shape: [rows, columns] };
  const gram = rows < columns ? multiply(move, transpose(move)) : multiply(transpose(move), move);
  gram.data.forEach((value, i) => {
    expect(Math.abs(value - Number(i % 33 === 0))).toBeLessThan(0.5);
  });
  expect(move.data.reduce((sum, value, i) => sum + value * gradient[i], 0)).toBeGreaterThan(0);
}); // prettier-ignore

test('a running statistic takes its next value, and a gradient that is not finite changes nothing', async () => {
  const scope = new Scope(true);
  scope.statistic('mean', [1], 0, (old) => old);
  scope.weight('bias', [1], 1);
  const { weights, step } = await prepare(scope, { optimizer: 'adamw', weightDecay: 0, clip: 1 });
  expect(await step(Float32Array.of(7, 0), 1, 1)).toBe(0);
  expect(await step(Float32Array.of(8, NaN), 1, 2)).toBeNaN();
  expect([...weights]).toEqual([7, 1]);
});

test('the rate rises, holds, and falls along half a cosine', () => {
  const at = (step: number) => rateAt({ rate: 2, warmup: 10, cooldown: 0.5 }, step, 100);
  expect([1, 5, 10, 51, 76].map(at)).toEqual([0.2, 1, 2, 2, 1].map((rate) => expect.closeTo(rate, 6)));
  expect(at(100)).toBeLessThan(0.01);
  expect(rateAt({ rate: 2, warmup: 0, cooldown: 0 }, 100, 100)).toBe(2);
});
