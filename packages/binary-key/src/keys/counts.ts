import { defineStage, multiply, squareRoots, transpose, type Tensor } from '@diarist/core';
import { keyKind } from '../kinds.js';
import { toUnitRows } from '../model/statistics.js';

/** Delgado's cumulative vectors: the counts themselves, in place of a bit for each. */
export const cumulativeVectors = defineStage({
  name: 'cumulative-vectors',
  kind: keyKind,
  description: 'The cosine between the counts.',
  run: ({ left, right }) => cosines(left, right, (data) => data.slice()),
});

/** Keeps the counts instead of a bit for each: the cosine of their square roots. */
export const rootCounts = defineStage({
  name: 'root-counts',
  kind: keyKind,
  description: 'The cosine between the square roots of the counts.',
  run: ({ left, right }) => rootCosines(left, right),
});

/** The Bhattacharyya coefficient between each left and each right row of counts. */
export function rootCosines(left: Tensor, right: Tensor): Tensor {
  return cosines(left, right, squareRoots);
}

function cosines(left: Tensor, right: Tensor, copy: (data: Float32Array) => Float32Array): Tensor {
  const profiles = ({ data, shape }: Tensor) => toUnitRows({ data: copy(data), shape });
  const own = profiles(left);
  return multiply(own, transpose(right === left ? own : profiles(right)));
}
