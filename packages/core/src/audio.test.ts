import { expect, test } from '@jest/globals';
import fc from 'fast-check';
import { audioFromSamples, cropAudio, readSamples, type Audio } from './audio.js';

const ramp = new Float32Array(50).map((_, i) => i);
const range = fc.tuple(fc.nat(60), fc.nat(60)).map(([start, length]) => ({ start, end: start + length }));

test('a range of a crop is that slice of a slice', async () => {
  await fc.assert(
    fc.asyncProperty(range, range, async (outer, inner) => {
      const [cropped, part] = [cropAudio(audioFromSamples(ramp, 1), outer), ramp.slice(outer.start, outer.end)];
      expect([cropped.duration, await readSamples(cropped, inner)]).toEqual([
        part.length,
        part.slice(inner.start, inner.end),
      ]);
    }),
  );
});

test.each([undefined, 0, 13, 50, 51, 1e12])(
  'all samples are read, and no more, where the duration is thought to be %d',
  async (duration) => {
    const blocks = () => Array.from({ length: 8 }, (_, i) => ramp.subarray(7 * i, 7 * i + 7));
    const audio: Audio = { id: 'ramp', sampleRate: 1, duration, blocks };
    expect(await readSamples(audio)).toEqual(ramp);
  },
);
