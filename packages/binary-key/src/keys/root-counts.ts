import { defineStage, multiply, transpose, type Tensor } from '@diarist/core';
import { keyKind } from '../kinds.js';
import { toUnitRows } from '../model/statistics.js';

/** Keeps the counts instead of a bit for each: the cosine of their square roots. */
export const rootCounts = defineStage({
  name: 'root-counts',
  kind: keyKind,
  description: 'The cosine between the square roots of the counts.',
  run: ({ left, right }) => rootCosines(left, right),
});

/** The Bhattacharyya coefficient between each left and each right row of counts. */
export function rootCosines(left: Tensor, right: Tensor): Tensor {
  const profiles = unitRoots(left);
  return multiply(profiles, transpose(right === left ? profiles : unitRoots(right)));
}

function unitRoots({ data, shape }: Tensor): Tensor {
  const { sqrt } = Math;
  const roots = new Float32Array(data.length);
  for (let i = 0; i < data.length; i++) roots[i] = sqrt(data[i]);
  return toUnitRows({ data: roots, shape });
}
