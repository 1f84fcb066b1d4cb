import type { Hertz } from '@diarist/core';

/** Mono samples as a WAV file: of 32-bit floats, in which a loud mixture cannot clip, or of mu-law bytes. */
export function formatWav(samples: Float32Array | Uint8Array, sampleRate: Hertz): Uint8Array {
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  const [FLOAT, MU_LAW, MONO] = [3, 7, 1];
  const size = samples.BYTES_PER_ELEMENT;
  const words = {
    4: 36 + samples.byteLength,
    16: 16,
    20: (size === 1 ? MU_LAW : FLOAT) | (MONO << 16),
    24: sampleRate,
    28: size * sampleRate,
    32: size | ((8 * size) << 16),
    40: samples.byteLength,
  };
  for (const [offset, word] of Object.entries(words)) header.writeUInt32LE(word, Number(offset));
  return Buffer.concat([header, new Uint8Array(samples.buffer, samples.byteOffset, samples.byteLength)]);
}
