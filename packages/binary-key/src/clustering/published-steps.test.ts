import { createContext } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { evidenceOf } from '../../test/evidence.js';
import { matrix } from '../../test/random.js';
import { cumulativeVectors } from '../keys/counts.js';
import { keyDistance, nearestKey } from './by-keys.js';
import { partitionTurns, toPartition } from './partition.js';
import { seedStart, uniformStart } from './simple-starts.js';

const voices = [0, 0, 0, 1, 1, 1, 0, 2, 2, 2];
const evidence = evidenceOf(voices, {
  vectors: matrix(100, 1, (t) => 5 * voices[Math.floor(t / 10)]),
  kbm: {
    means: matrix(4, 1, (member) => [10, 0, 5, 0.1][member]),
    variances: matrix(4, 1, (member) => (member === 3 ? 0.1 : 1)),
  },
});
const speakers = { min: 1, max: Infinity };
const context = createContext();

test('the uniform start cuts equal runs, with some seconds in each unless the caller needs more', async () => {
  expect([...(await uniformStart({ clusters: 2 })({ evidence, speakers }, context))].join('')).toBe('0000011111');
  expect(new Set(await uniformStart()({ evidence, speakers }, context)).size).toBe(4);
  expect(new Set(await uniformStart()({ evidence, speakers: { min: 7, max: 7 } }, context)).size).toBe(7);
});

test('each block starts with the likeliest of the first members, and later members are no seeds', async () => {
  expect([...(await seedStart({ clusters: 3 })({ evidence, speakers }, context))].join('')).toBe('1112221000');
});

test("a segment moves to the cluster with the nearest key, and clusters' distance is one less their Jaccard similarity", async () => {
  const partition = toPartition(evidence, Int32Array.of(0, 0, 0, 1, 1, 1, 1, 2, 2, 3));
  expect([...(await nearestKey()({ evidence, partition }, context))]).toEqual(voices);
  expect([...(await keyDistance()({ evidence, partition }, context)).data.subarray(8, 12)]).toEqual([1, 1, 0, 0]);
});

test('cumulative vectors are compared by their cosine', async () => {
  const [left, right] = [matrix(1, 2, (_, d) => 3 + d), matrix(1, 2, (_, d) => 7 * d)];
  expect((await cumulativeVectors()({ left, right }, context)).data[0]).toBeCloseTo(0.8, 6);
});

test('a partition can be had as turns', () => {
  expect(partitionTurns(evidence, toPartition(evidence, Int32Array.from(voices)))).toEqual([
    { start: 0, end: 3, label: '0' },
    { start: 3, end: 6, label: '1' },
    { start: 6, end: 7, label: '0' },
    { start: 7, end: 10, label: '2' },
  ]);
});
