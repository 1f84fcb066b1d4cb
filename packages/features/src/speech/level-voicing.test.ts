import { audioFromSamples, createContext, seededRandom } from '@diarist/core';
import { expect, jest, test } from '@jest/globals';
import { mfcc } from '../spectral/mfcc.js';
import { levelVoicing } from './level-voicing.js';

const { sin, PI } = Math;

/** Syllables: a sawtooth at 140 Hz that swells four times a second. */
const voice = (time: number) => (((time * 140) % 1) - 0.5) * (0.6 + 0.4 * sin(8 * PI * time));

function scene(seconds: number, sound: (time: number, noise: number) => number, rate = 16000) {
  const random = seededRandom(1);
  return audioFromSamples(
    new Float32Array(seconds * rate).map((_, i) => sound(i / rate, random() - 0.5)),
    rate,
  );
}

/** To a tenth of a second. */
async function detect(...made: Parameters<typeof scene>) {
  const timeline = await levelVoicing()(scene(...made), createContext());
  return timeline.map(({ start, end }) => [start, end].map((time) => Math.round(10 * time) / 10));
}

test.each([8000, 16000, 44100])('a voice is found, and noise as loud is not, at %i Hz', async (rate) => {
  const sound = (time: number, noise: number) =>
    0.003 * noise + (time > 2 && time < 4 ? voice(time) : time > 6 && time < 8 ? noise : 0);
  expect(await detect(10, sound, rate)).toEqual([[2, 4]]);
});

test('a background that rises by 20 dB does not hide the pauses', async () => {
  const sound = (time: number, noise: number) =>
    (time < 40 ? 0.003 : 0.03) * noise + (time % 10 > 4 && time % 10 < 7 ? voice(time) : 0);
  expect(await detect(80, sound)).toEqual(Array.from({ length: 8 }, (_, i) => [10 * i + 4, 10 * i + 7]));
});

test('the detector and the MFCCs share one pass over the audio', async () => {
  const [context, source] = [createContext(), scene(1, voice)];
  const audio = { ...source, blocks: jest.fn(() => source.blocks()) };
  await Promise.all([context.call(mfcc(), audio), context.call(levelVoicing(), audio)]);
  expect(audio.blocks).toHaveBeenCalledTimes(1);
});
