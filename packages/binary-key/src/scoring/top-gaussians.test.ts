import { createContext, row } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { matrix, random, range, sum } from '../../test/random.js';
import { topGaussians } from './top-gaussians.js';

test.each([
  { members: 256, width: 32, top: 12, unit: true },
  { members: 3, width: 1, top: 12, unit: true },
  { members: 100, width: 19, top: 5, unit: false },
  { members: 897, width: 7, top: 40, unit: false },
  { members: 70, width: 3, top: 69, unit: true },
])(
  'the top $top of $members Gaussians in $width dimensions are the naive ones',
  async ({ members, width, top, unit }) => {
    const kbm = {
      means: matrix(members, width),
      variances: unit ? undefined : matrix(members, width, () => 0.5 + random()),
    };
    const frames = matrix(37, width);
    const votes = await topGaussians({ top })({ kbm, frames }, createContext());
    for (const t of range(37)) {
      const costs = range(members).map((member) => {
        const variance = (d: number) => kbm.variances?.data[member * width + d] ?? 1;
        return sum(
          range(width).map(
            (d) => (row(frames, t)[d] - row(kbm.means, member)[d]) ** 2 / variance(d) + Math.log(variance(d)),
          ),
        );
      });
      expect(new Set(row(votes, t))).toEqual(
        new Set(
          range(members)
            .sort((a, b) => costs[a] - costs[b])
            .slice(0, top),
        ),
      );
    }
  },
);

test('ties go to the lower index', async () => {
  const kbm = { means: matrix(200, 2, (member) => Number(member === 150)) };
  const votes = await topGaussians({ top: 3 })({ kbm, frames: matrix(1, 2, () => 1) }, createContext());
  expect([...votes.data]).toEqual([0, 1, 150]);
});
