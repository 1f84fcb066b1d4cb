import { audioFromSamples, createContext, seededRandom, windowOf } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { logMel } from '../spectral/log-mel.js';
import { spectrum } from '../spectral/spectrum.js';
import { energy } from '../speech/energy.js';
import { sceneMel } from './scene-mel.js';

const random = seededRandom(1);
/** 40 s of faint noise, 30 dB louder from 10 s to 30 s. */
const samples = new Float32Array(40 * 16000).map(
  (_, i) => (random() - 0.5) * (Math.abs(i / 16000 - 20) < 10 ? 0.316 : 0.01),
);
const audio = audioFromSamples(samples, 16000);
const context = createContext();

test('the planes are log-mel under its peak, and over its tenth percentile', async () => {
  const frames = spectrum({ window: 0.064, step: 0.032, skipSilence: false });
  const plain = await context.call(logMel({ bands: 64, floor: 0, spectrum: frames }), audio);
  const { data } = await context.call(sceneMel(), audio);
  const peak = plain.data.reduce((a, b) => Math.max(a, b));
  const band = plain.data.filter((_, i) => i % 64 === 40);
  const tenth = band.toSorted()[Math.floor(band.length / 10)];
  for (const t of [5, 600]) {
    expect(data[128 * t + 40]).toBeCloseTo((band[t] - peak + 3.5 * Math.LN10) / 4, 4);
    expect(Math.abs(data[128 * t + 104] - (band[t] - tenth) / 4)).toBeLessThan(0.02);
  }
});

test("a window that a steady sound fills still shows it over its recording's background, at any gain", async () => {
  for (const gain of [1, 0.001]) {
    const scaled = samples.map((sample) => gain * sample);
    const window = windowOf(audioFromSamples(scaled, 16000), 15, scaled.subarray(15 * 16000, 25 * 16000), 160000);
    const over = (await context.call(sceneMel(), window)).data.filter((_, i) => i % 128 === 120);
    expect(Math.abs(over.reduce((a, b) => a + b) / over.length - (3 * Math.LN10) / 4)).toBeLessThan(0.1);
  }
});

test('a recording has the planes of a window that is all of it', async () => {
  const planes = await Promise.all(
    [audio, windowOf(audio, 0, samples, samples.length)].map((heard) => context.call(sceneMel(), heard)),
  );
  expect(planes[0].shape).toEqual(planes[1].shape);
  expect(planes[0].data.every((value, i) => value === planes[1].data[i])).toBe(true);
});

test('the energy detector keeps the blocks within its range of the loudest', async () => {
  expect(await context.call(energy(), audio)).toEqual([{ start: 10, end: 30 }]);
  expect(await context.call(energy({ range: 35 }), audio)).toEqual([{ start: 0, end: 40 }]);
  expect(await context.call(energy(), audioFromSamples(new Float32Array(999), 16000))).toEqual([]);
});
