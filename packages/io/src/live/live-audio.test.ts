import { concatenate, readSamples, seededRandom } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { appendFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { scratchFolder } from '../../test/signals.js';
import { chunk, wav, type WavStyle } from '../../test/wav.js';
import { openAudio } from '../audio/open-audio.js';
import { openLiveAudio, type LiveAudioOptions } from './live-audio.js';

const { save } = scratchFolder();
const [left, right] = [1, 2].map((seed) => new Float32Array(3000).map(seededRandom(seed)).map((x) => x - 0.5));

/** The bytes in chunks that cut through the header and through samples. */
async function drip(bytes: Buffer, options?: LiveAudioOptions) {
  const random = seededRandom(3);
  const chunks: Buffer[] = [];
  for (let at = 0; at < bytes.length;) chunks.push(bytes.subarray(at, (at += 1 + Math.floor(random() * (5 + at / 4)))));
  const parts: Float32Array[] = [];
  for await (const block of (await openLiveAudio(Readable.from(chunks), options)).blocks) parts.push(block.slice());
  return concatenate(Float32Array, parts);
}

test.each<[Float32Array[], WavStyle]>([
  [[left], {}],
  [[left, right], { bits: 24, extensible: true, extra: chunk('LIST', Buffer.from('odd')) }],
  [[left], { bits: 32, floating: true, riffSize: 0xffffffff, dataSize: 0xffffffff }],
  [[left, left.map((x) => -x)], { dataSize: 0 }],
  [[left], { dataSize: 320 }],
])('WAV %# gives in a pipe what it gives as a file', async (channels, style) => {
  const bytes = wav(channels, style);
  expect(await drip(bytes)).toEqual(await readSamples(await openAudio(save('a.wav', bytes))));
});

test('WAV files that follow one another are all read, past any chunks at their ends, if they are alike', async () => {
  const plain = wav([left], { bits: 24 });
  const tagged = Buffer.concat([plain, chunk('LIST', Buffer.from('INFO'))]);
  tagged.writeUInt32LE(tagged.length - 8, 4);
  const one = await drip(plain);
  expect(await drip(Buffer.concat([plain, tagged, tagged]))).toEqual(concatenate(Float32Array, [one, one, one]));
  await expect(drip(Buffer.concat([plain, wav([left])]))).rejects.toThrow('a second WAV in it has another');
});

test('raw samples are those of a WAV without its header, and a header is not taken for them', async () => {
  const bytes = wav([left]);
  expect(await drip(bytes.subarray(44), { rate: 16000 })).toEqual(await drip(bytes));
  await expect(drip(bytes, { rate: 16000 })).rejects.toThrow('stream: it has a header');
  await expect(drip(bytes.subarray(0, 30))).rejects.toThrow('truncated');
  await expect(drip(Buffer.alloc(0))).rejects.toThrow('it is empty');
  await expect(drip(bytes.subarray(44))).rejects.toThrow('give their rate');
});

test('a file is followed as it grows, until a signal ends it', async () => {
  const bytes = wav([left], { dataSize: 0 });
  const path = save('growing.wav', bytes.subarray(0, 1001));
  const ending = new AbortController();
  const parts: Float32Array[] = [];
  for await (const block of (await openLiveAudio(path, { wait: 1e6, signal: ending.signal })).blocks) {
    if (parts.push(block.slice()) === 1) appendFileSync(path, bytes.subarray(1001));
    if (concatenate(Float32Array, parts).length === left.length) ending.abort();
  }
  expect(concatenate(Float32Array, parts)).toEqual(await drip(bytes));
});
