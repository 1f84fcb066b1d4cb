import { createContext } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { gaussian, matrix } from '../../test/random.js';
import { findRepeats } from './find-repeats.js';

const frames = { ...matrix(2000, 13), start: 0.01, step: 0.02 };
const find = (data: Float32Array) =>
  findRepeats()({ frames: { ...frames, data }, speech: new Uint8Array(2000).fill(1) }, createContext());

test('unrelated frames hold no repeat', async () => {
  expect(await find(frames.data)).toEqual([]);
});

test('a noisy copy is found, with its bounds and its lag', async () => {
  const data = frames.data.map((value, i, all) =>
    i >= 900 * 13 && i < 1200 * 13 ? all[i - 700 * 13] + 0.1 * gaussian() : value,
  );
  expect(await find(data)).toEqual([{ first: 900, end: 1200, lag: 700 }]);
});
