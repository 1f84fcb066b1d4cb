import { audioFromSamples, readSamples } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { withKept } from './keep-decoded.js';

test('kept audio is decoded once, however it is then read', async () => {
  const samples = Float32Array.from({ length: 200_000 }, (_, i) => i);
  const plain = audioFromSamples(samples, 1000);
  let passes = 0;
  const counted = { ...plain, blocks: () => (passes++, plain.blocks()) };
  await withKept(counted, async (audio) => {
    audio.keep?.();
    const [all, part, beyond] = await Promise.all(
      [undefined, { start: 60, end: 140.5 }, { start: 199, end: 300 }].map((range) => readSamples(audio, range)),
    );
    expect([all, part, beyond]).toEqual([samples, samples.slice(60_000, 140_500), samples.slice(199_000)]);
  });
  expect(passes).toBe(1);
});
