import type { Hertz } from '@diarist/core';

/** Mono samples as a WAV file of 32-bit floats, in which a loud mixture cannot clip. */
export function formatWav(samples: Float32Array, sampleRate: Hertz): Uint8Array {
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  const [FLOAT, MONO] = [3, 1];
  const words = {
    4: 36 + samples.byteLength,
    16: 16,
    20: FLOAT | (MONO << 16),
    24: sampleRate,
    28: 4 * sampleRate,
    32: 4 | (32 << 16),
    40: samples.byteLength,
  };
  for (const [offset, word] of Object.entries(words)) header.writeUInt32LE(word, Number(offset));
  return Buffer.concat([header, new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)]);
}
