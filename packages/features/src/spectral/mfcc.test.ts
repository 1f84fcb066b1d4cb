import { audioFromSamples, createContext, type Audio, type StageFunction } from '@diarist/core';
import { describe, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { logMel } from './log-mel.js';
import { mfcc } from './mfcc.js';
import { spectrum } from './spectrum.js';

type Case = Record<'window' | 'step' | 'bands' | 'coefficients', number> &
  Record<'power' | 'logMel' | 'mfcc', number[]>;
const fixture = JSON.parse(readFileSync(new URL('../../test/fixtures/librosa.json', import.meta.url), 'utf8')) as {
  samples: number[];
  cases: Case[];
};
const samples = Float32Array.from(fixture.samples, (sample) => sample / 32768);
const run = async <T>(stage: StageFunction<Audio, T>, signal = samples) =>
  stage(audioFromSamples(signal, 16000), createContext());
const worst = (actual: Float32Array, expected: ArrayLike<number>) =>
  Math.max(...Array.from(expected, (value, i) => Math.abs(value - actual[i])));

describe.each(fixture.cases)(
  'a window of $window s every $step s',
  ({ window, step, bands, coefficients, ...librosa }) => {
    const options = { bands, floor: 0, spectrum: spectrum({ window, step, removeDc: false }) };

    test('the spectra match librosa within 1e-6 of their peak', async () => {
      const blocks = [];
      for await (const { data } of await run(options.spectrum)) blocks.push(data.slice());
      expect(worst(blocks[0], librosa.power)).toBeLessThan(1e-6 * Math.max(...librosa.power));
    });

    test('log-mel and MFCCs match librosa within 1e-4', async () => {
      const [mel, cepstra] = [await run(logMel(options)), await run(mfcc({ ...options, coefficients }))];
      expect([mel.data.length, cepstra.data.length, cepstra.start, cepstra.step]).toEqual([
        librosa.logMel.length,
        librosa.mfcc.length,
        step / 2,
        step,
      ]);
      expect(worst(mel.data, librosa.logMel)).toBeLessThan(1e-4);
      expect(worst(cepstra.data, librosa.mfcc)).toBeLessThan(1e-4);
    });
  },
);

const long = new Float32Array(70001).map((_, i) => samples[(i * 7) % samples.length]);

test('frames do not depend on how the audio is cut into blocks', async () => {
  const blocks = () => Array.from({ length: 100 }, (_, i) => long.subarray(777 * i, 777 * (i + 1)));
  const inPieces = await mfcc()({ id: 'a', sampleRate: 16000, duration: undefined, blocks }, createContext());
  expect(inPieces).toEqual(await run(mfcc(), long));
});

test('silence in front shifts the clock and changes no frame', async () => {
  const [plain, shifted] = [
    await run(mfcc(), long),
    await run(mfcc(), Float32Array.from([...new Float32Array(123), ...long])),
  ];
  expect(shifted.data).toEqual(plain.data);
  expect(shifted.start - plain.start).toBeCloseTo(123 / 16000, 9);
});

test('a DC offset changes no frame', async () => {
  expect(
    worst(
      (
        await run(
          mfcc(),
          long.map((sample) => sample + 0.25),
        )
      ).data,
      (await run(mfcc(), long)).data,
    ),
  ).toBeLessThan(1e-3);
});

test('more coefficients than bands are refused before any audio is read', () => {
  expect(() => mfcc({ bands: 20, coefficients: 21 })).toThrow('cannot give 21 coefficients from 20 bands');
});
