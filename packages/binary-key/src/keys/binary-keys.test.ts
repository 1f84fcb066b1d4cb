import { createContext, row } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { matrix, random, range, sum } from '../../test/random.js';
import { binaryKeys } from './binary-keys.js';
import { rootCounts } from './counts.js';

function jaccard(a: Float32Array, b: Float32Array): number {
  const key = (counts: Float32Array) => {
    const least = Math.max(1, counts.toSorted().reverse()[Math.floor(0.2 * counts.length) - 1]);
    return range(counts.length).filter((member) => counts[member] >= least);
  };
  return key(a).filter((member) => key(b).includes(member)).length / (new Set([...key(a), ...key(b)]).size || 1);
}

function rootCosine(a: Float32Array, b: Float32Array): number {
  return sum(range(a.length).map((i) => Math.sqrt(a[i] * b[i]))) / (Math.sqrt(sum([...a]) * sum([...b])) || 1);
}

test.each([
  { stage: binaryKeys(), naive: jaccard, members: 256 },
  { stage: binaryKeys(), naive: jaccard, members: 67 },
  { stage: rootCounts(), naive: rootCosine, members: 67 },
])('$stage.spec.use over $members members follows its definition', async ({ stage, naive, members }) => {
  // From no votes at all, through sparse ones with ties, to thousands.
  const counts = (rows: number) => matrix(rows, members, (i) => Math.floor(random() ** 4 * 3 ** i * i));
  const [left, right] = [counts(7), counts(4)];
  const similarity = await stage({ left, right }, createContext());
  for (const i of range(7))
    for (const j of range(4)) expect(row(similarity, i)[j]).toBeCloseTo(naive(row(left, i), row(right, j)), 5);
});
