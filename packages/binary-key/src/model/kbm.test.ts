import { createContext, row, rowRange, type Tensor } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { gaussian, matrix, range, sum } from '../../test/random.js';
import { emGmm } from './em-gmm.js';
import { farthestMeans } from './farthest-means.js';
import { gaussianPool } from './gaussian-pool.js';

const asFrames = (tensor: Tensor) => ({ ...tensor, start: 0.5, step: 1 });
const rowsOf = (tensor: Tensor) => range(tensor.shape[0]).map((i) => [...row(tensor, i)]);

/** From `first`, each time the item whose nearest chosen one is farthest. */
function farthestFirst(
  count: number,
  first: number,
  size: number,
  distance: (a: number, b: number) => number,
): number[] {
  const chosen = [first];
  const nearest = (a: number) => Math.min(...chosen.map((b) => distance(a, b)));
  while (chosen.length < size) chosen.push(range(count).sort((a, b) => nearest(b) - nearest(a))[0]);
  return chosen;
}

const cosineDistance = (x: number[], y: number[]) =>
  1 - sum(x.map((value, d) => value * y[d])) / Math.hypot(...x) / Math.hypot(...y);

test('means are picked farthest-first by cosine, from the longest', async () => {
  const frames = matrix(53, 6);
  const pool = rowsOf(frames);
  const longest = range(53).sort((a, b) => Math.hypot(...pool[b]) - Math.hypot(...pool[a]))[0];
  const chosen = farthestFirst(53, longest, 20, (a, b) => cosineDistance(pool[a], pool[b]));
  expect(rowsOf((await farthestMeans({ size: 20 })(asFrames(frames), createContext())).means)).toEqual(
    chosen.map((i) => pool[i]),
  );
});

test('the members are means of windows, and identical ones are each picked once', async () => {
  const { means } = await farthestMeans({ window: 2 })(asFrames(matrix(8, 1, (t) => t)), createContext()); // prettier-ignore
  expect([...means.data].sort()).toEqual(range(7).map((t) => t + 0.5));
});

test.each(['kl2', 'cosine'] as const)(
  'Gaussians are picked farthest-first by %s, from the likeliest on its own window',
  async (distance) => {
    const frames = matrix(89, 3, (t, d) => 40 * d + Math.sin(t / 7 + d) + gaussian() * (1.2 + Math.cos(t / 5)));
    const pool = range(70).map((start) => {
      const rows = rowsOf(rowRange(frames, start, start + 20));
      const m = range(3).map((d) => sum(rows.map((x) => x[d])) / 20);
      return { m, v: m.map((mean, d) => sum(rows.map((x) => (x[d] - mean) ** 2)) / 20) };
    });
    const kl2 = ({ m, v }: (typeof pool)[0], q: (typeof pool)[0]) =>
      sum(range(3).map((d) => v[d] / q.v[d] + q.v[d] / v[d] - 2 + (m[d] - q.m[d]) ** 2 * (1 / v[d] + 1 / q.v[d]))) / 2;
    const first = range(70).sort((a, b) => sum(pool[a].v.map(Math.log)) - sum(pool[b].v.map(Math.log)))[0];
    const chosen = farthestFirst(70, first, 8, (a, b) =>
      distance === 'kl2' ? kl2(pool[a], pool[b]) : cosineDistance(pool[a].m, pool[b].m),
    );
    const { means, variances = means } = await gaussianPool({ size: 8, window: 20, distance })(
      asFrames(frames),
      createContext(),
    );
    const close = (values: number[]) => values.map((value) => expect.closeTo(value, 4));
    expect([rowsOf(means), rowsOf(variances)]).toEqual([
      chosen.map((i) => close(pool[i].m)),
      chosen.map((i) => close(pool[i].v)),
    ]);
  },
);

test.each([gaussianPool(), emGmm()])('digital silence, or one frame, gives Gaussians of some width', async (stage) => {
  for (const frames of [matrix(50, 2, () => -46), matrix(1, 2)]) {
    const { means, variances } = await stage(asFrames(frames), createContext());
    expect(means.data.every(Number.isFinite) && variances?.data.every((variance) => variance > 0)).toBe(true);
  }
});

test('EM finds the modes of the data', async () => {
  const frames = matrix(400, 2, (t, d) => 20 * ((t >> d) & 1) + gaussian());
  const { means } = await emGmm({ size: 4, iterations: 20 })(asFrames(frames), createContext());
  expect(rowsOf(means).map((mean) => mean.map((x) => Math.abs(Math.round(x))).join()).sort()).toEqual(['0,0', '0,20', '20,0', '20,20']); // prettier-ignore
});
