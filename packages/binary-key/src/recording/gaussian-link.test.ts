import { createContext } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { gaussian, matrix } from '../../test/random.js';
import { gaussianLink } from './gaussian-link.js';

// Three voices, each with its own wide feature, as the speakers of three windows.
const voices = [0, 1, 1, 2, 0, 2];
const frames = {
  ...matrix(6000, 4, (t, d) => gaussian() * (d === voices[Math.floor(t / 1000)] ? 4 : 1)),
  start: 0.01,
  step: 0.02,
};
const locals = voices.map((_, i) => ({ window: i >> 1, frames: new Int32Array(1000).map((_, t) => 1000 * i + t) }));
const link = async (min: number, max: number) => [
  ...(await gaussianLink()({ frames, locals, speakers: { min, max } }, createContext())),
];

test('one voice gets one label in every window', async () => {
  expect(await link(1, Infinity)).toEqual(voices);
});

test('bounds on the count are kept', async () => {
  expect([new Set(await link(1, 2)).size, new Set(await link(5, 9)).size]).toEqual([2, 5]);
});
