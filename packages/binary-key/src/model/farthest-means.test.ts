import { createContext, row } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { matrix, range, sum } from '../../test/random.js';
import { farthestMeans, pickFarthest } from './farthest-means.js';

test('selection is farthest-first by cosine, from the longest vector', () => {
  const pool = matrix(53, 6);
  const dot = (a: number, b: number) => sum(range(6).map((d) => row(pool, a)[d] * row(pool, b)[d]));
  const chosen = range(53)
    .sort((a, b) => dot(b, b) - dot(a, a))
    .slice(0, 1);
  const closeness = (a: number) => Math.max(...chosen.map((b) => dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b))));
  while (chosen.length < 20) chosen.push(range(53).sort((a, b) => closeness(a) - closeness(b))[0]);
  expect([...pickFarthest(pool, 20)]).toEqual(chosen);
});

test('identical vectors are each picked once', () => {
  expect(
    [
      ...pickFarthest(
        matrix(5, 3, () => 1),
        9,
      ),
    ].sort(),
  ).toEqual(range(5));
});

test('the members are means of windows', async () => {
  const ramp = { ...matrix(8, 1, (t) => t), start: 0.5, step: 1 };
  const { means } = await farthestMeans({ window: 2 })(ramp, createContext());
  expect([...means.data].sort()).toEqual(range(7).map((t) => t + 0.5));
});
