import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { maskToTimeline, timelineToMask } from './frames.js';

test('a frame stands for half a step on each side of its centre', () => {
  expect(maskToTimeline(Uint8Array.of(0, 1, 1, 0, 1), { start: 0.01, step: 0.02 })).toEqual([
    { start: 0.02, end: 0.06 },
    { start: 0.08, end: 0.1 },
  ]);
});

test('a mask survives the way to a timeline and back, on any clock', () => {
  fc.assert(
    fc.property(fc.uint8Array({ max: 1 }), fc.nat(1e6), fc.integer({ min: 16, max: 999 }), (mask, origin, hop) => {
      const frames = {
        data: new Float32Array(mask.length),
        shape: [mask.length, 1],
        start: (origin + hop / 2) / 16000,
        step: hop / 16000,
      };
      expect(timelineToMask(maskToTimeline(mask, frames), frames)).toEqual(mask);
    }),
  );
});
