import { audioFromSamples, readSamples } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { render } from '../../test/signals.js';
import { resampleAudio } from './open-audio.js';

const resample = (samples: Float32Array) => readSamples(resampleAudio(audioFromSamples(samples, 44100)));

async function gain(hertz: number): Promise<number> {
  const middle = (await resample(render((time) => Math.sin(2 * Math.PI * hertz * time), 44100))).subarray(4000, 12000);
  return 10 * Math.log10((2 * middle.reduce((sum, sample) => sum + sample ** 2, 0)) / middle.length);
}

test('the gain is flat to 7 kHz, and what would alias is 70 dB down', async () => {
  for (const hertz of [100, 3000, 7000]) expect(Math.abs(await gain(hertz))).toBeLessThan(0.05);
  for (const hertz of [8600, 12000, 20000]) expect(await gain(hertz)).toBeLessThan(-70);
});

test('silence in front only shifts the result', async () => {
  const sound = render((time) => Math.cos(999 * time), 44100, 0.1);
  const shifted = await resample(Float32Array.from([...new Float32Array(44100), ...sound]));
  const expected = [...new Float32Array(16000), ...(await resample(sound))];
  expect(shifted.findIndex(Boolean)).toBe(16000);
  expect(Math.max(...expected.map((sample, i) => Math.abs(sample - shifted[i])))).toBeLessThan(1e-6);
});
