import { audioFromSamples, readSamples, type Audio } from './audio.js';
import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { cutWindows } from './cut-windows.js';

test('windows hold the samples at their place, start on a frame, and leave less than a frame out, whatever the blocks', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.nat(200),
      fc.integer({ min: 1, max: 70 }),
      fc.integer({ min: 1, max: 22 }),
      async (length, size, hop) => {
        const samples = new Float32Array(length).map((_, i) => i + 1);
        const blocks = () =>
          Array.from({ length: Math.ceil(length / size) }, (_, i) => samples.subarray(i * size, (i + 1) * size));
        const audio: Audio = { id: 'ramp', sampleRate: 1, duration: undefined, blocks };
        const starts: number[] = [];
        for await (const window of cutWindows(audio, { window: 22, hop, step: 4 })) {
          const start = window.origin?.start ?? NaN;
          expect([...(await readSamples(window))]).toEqual(
            Array.from({ length: 22 }, (_, i) => samples.at(start + i) ?? length),
          );
          expect(start % 4 === 0 && start > (starts.at(-1) ?? -1) && start <= (starts.at(-1) ?? -20) + 20).toBe(true);
          starts.push(start);
        }
        expect(starts.at(-1)).toBe(length ? 4 * Math.floor(Math.max(0, length - 22) / 4) : undefined);
      },
    ),
  );
});

test.each([1, 10, 11, 90, 95, 200])(
  'with padding, the windows of %i samples lie end to end and hold them all',
  async (length) => {
    const samples = new Float32Array(length).map((_, i) => i);
    const windows: Audio[] = [];
    for await (const window of cutWindows(audioFromSamples(samples, 1), { window: 10, hop: 10, step: 10 }, true))
      windows.push(window);
    const found = (await Promise.all(windows.map((window) => readSamples(window)))).flatMap((part) => [...part]);
    expect(found).toEqual(Array.from({ length: 10 * Math.ceil(length / 10) }, (_, i) => Math.min(i, length - 1)));
  },
);
