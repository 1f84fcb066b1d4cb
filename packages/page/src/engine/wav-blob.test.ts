import { readSamples } from '@diarist/core';
import { openAudio } from '@diarist/io';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '../../../io/test/signals.js';
import { channelsAsWav } from './wav-blob.js';

const { save } = scratchFolder();

test('what a browser has decoded keeps its channels, even if they cancel', async () => {
  const left = new Float32Array(300_000).map((_, i) => Math.sin(i / 9) / 2);
  const channels = [left, left.map((sample) => -sample)];
  const path = save('two.wav', new Uint8Array(await channelsAsWav(channels, 16000).arrayBuffer()));
  for (const [c, samples] of channels.entries()) {
    const read = await readSamples(await openAudio(path, { channel: c + 1 }));
    expect([read.length, read.every((sample, i) => sample === samples[i])]).toEqual([samples.length, true]);
  }
});
