import { runs } from '@diarist/core';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { activeRuns, decode } from './decode.js';

test('voting equals a median filter with mirrored ends, and then a threshold', () => {
  const activities = fc.array(fc.nat(10).map((n) => n / 10), { minLength: 5, maxLength: 40 }); // prettier-ignore
  fc.assert(
    fc.property(activities, fc.nat(5), (activity, half) => {
      const mirrored = [...activity.slice(0, half).reverse(), ...activity, ...activity.toReversed()];
      const medians = activity.map((_, t) => mirrored.slice(t, t + 2 * half + 1).sort((a, b) => a - b)[half]);
      const expected = runs(Uint8Array.from(medians, (median) => Number(median > 0.45)));
      expect(activeRuns(Float32Array.from(activity), 0.45, 2 * half + 1)).toEqual(expected);
    }),
  );
});

test('each class has its own filter, and a segment its mean activity as its confidence', () => {
  const activity = Float32Array.of(0, 0.6, 0, 0, 0.7, 0.9, 0);
  const tracks = [0, 1].map((label) => ({ label, first: 10, activity }));
  expect(decode(tracks, { threshold: 0.5, margin: 0, medians: [1, 3] }, 0.5)).toEqual([
    { start: 5.5, end: 6, label: '0', confidence: 0.6 },
    { start: 7, end: 8, label: '0', confidence: 0.8 },
    { start: 7, end: 8, label: '1', confidence: 0.8 },
  ]);
});

test('with a margin, a channel needs more activity where another is above it', () => {
  const tracks = [
    { label: 0, first: 0, activity: Float32Array.of(0.9, 0.9, 0.9, 0.55) },
    { label: 1, first: 1, activity: Float32Array.of(0.55, 0.65, 0.7, 0.55) },
  ];
  expect(decode(tracks, { threshold: 0.5, margin: 0.1, medians: [1] }, 1)).toMatchObject([
    { start: 0, end: 3, label: '0' },
    { start: 2, end: 5, label: '1' },
  ]);
});
