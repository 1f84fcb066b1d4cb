import { createContext, multiply, transpose } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { evidenceOf } from '../../test/evidence.js';
import { matrix, random, range, sum } from '../../test/random.js';
import { toPartition } from '../clustering/partition.js';
import { leadingEigenvalues } from './affinity-spectrum.js';
import { elbow, elbowOf } from './elbow.js';
import { firstOver } from './first-over.js';
import { eigengap, oneSpeakerTest } from './spectral.js';
import { tTest, welchT } from './t-test.js';

test('Ts is the formula of Nguyen et al.', () => {
  const [similarity, labels] = [matrix(20, 20, random), Int32Array.from(range(20), () => 3 * random())];
  const [same, other] = [true, false].map((together) => {
    const values = range(20).flatMap((a) => range(a).filter((b) => (labels[a] === labels[b]) === together).map((b) => similarity.data[20 * a + b])); // prettier-ignore
    const mean = sum(values) / values.length;
    return { mean, error: sum(values.map((x) => (x - mean) ** 2)) / values.length ** 2 };
  });
  expect(welchT(similarity, labels)).toBeCloseTo((same.mean - other.mean) / Math.sqrt(same.error + other.error), 8);
});

test('the elbow is the point farthest under the chord, and none before the lowest', () => {
  expect(elbowOf([5, 4, 3, 2, 1], [1, 1.5, 2, 7, 10])).toBe(2);
  expect(elbowOf([4, 3, 2, 1], [20, 2, 1, 3])).toBe(2);
  expect(elbowOf([1], [4])).toBe(0);
});

test('orthogonal iteration finds eigenvalues that are known', () => {
  // The rows of a discrete cosine transform are orthonormal.
  const values = [9, 4, 2, 0.5, 1e-4];
  const roots = matrix(5, 16, (k, i) => Math.sqrt(values[k] / 8) * Math.cos((Math.PI * (k + 1) * (i + 0.5)) / 16));
  expect(leadingEigenvalues(multiply(transpose(roots), roots), 6)).toEqual(
    [...values, 0].map((value) => expect.closeTo(value, 4)),
  );
});

async function select(stage: ReturnType<typeof tTest>, voices: number[]) {
  const evidence = evidenceOf(voices);
  const edges = [[10, 20, 30, 40, 50], [10, 20, 30, 40], [10, 20, 40], [20, 40], [40], []]; // prettier-ignore
  const candidates = edges.map((own, i) => ({
    partition: toPartition(evidence, Int32Array.from(voices.keys(), (t) => own.filter((edge) => t >= edge).length)), // prettier-ignore
    distance: [-2, -1, -1.5, 1, -3, Infinity][i],
  }));
  return (await stage({ evidence, candidates }, createContext())).partition.count;
}

test.each([
  ['t-test', tTest()],
  ['elbow', elbow()],
  ['eigengap', eigengap()],
  ['one-speaker-test', oneSpeakerTest()],
  ['first-over', firstOver()],
])('%s finds three clear voices', async (_, stage) => {
  expect(await select(stage, range(60).map((t) => Math.floor(t / 20)))).toBe(3); // prettier-ignore
});

test('only the one-speaker test answers one', async () => {
  const counts = await Promise.all(
    [oneSpeakerTest(), tTest(), eigengap()].map((stage) => select(stage, Array<number>(60).fill(0))),
  );
  expect(counts.map((count) => count === 1)).toEqual([true, false, false]);
});
