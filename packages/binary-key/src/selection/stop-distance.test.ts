import { createContext } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { stopDistance } from './stop-distance.js';

test.each([
  { distances: [-2, -1, 1, 2], count: 3 },
  { distances: [-2, 0.1, -1, 2], count: 2 },
  { distances: [1, 1, 1, 1], count: 5 },
  { distances: [-1, -1, -1, -1], count: 1 },
])('merges at $distances leave $count clusters', async ({ distances, count }) => {
  const candidates = [...distances, Infinity].map((distance, i) => ({ distance, partition: { count: 5 - i } }));
  const chosen = await stopDistance({ threshold: 0, crowding: 0 })({ candidates } as never, createContext());
  expect(chosen.partition.count).toBe(count);
});
