import { readBytes, readChunks } from '../file-bytes.js';
import { Mixer } from '../mixer.js';
import type { Source } from '../source.js';
import { codecSource } from './codec.js';
import { readWavHeader, type WavHeader } from './wav-header.js';

const [PCM, FLOAT] = [1, 3];
/** Microsoft ADPCM, A-law, mu-law and IMA ADPCM. */
const COMPRESSED = [2, 6, 7, 0x11];

/** A WAV file, or undefined if it holds a codec that only ffmpeg has. */
export function openWav(path: string, size: number): Source | undefined {
  const header = readWavHeader((position, length) => readBytes(path, position, length), size);
  const { tag, channels, sampleRate, blockSize, start, end } = header;
  if (COMPRESSED.includes(tag)) {
    const load = async () => (await import('@audio/decode-wav')).decoder();
    return codecSource({ path, load, sampleRate, channels, start, end, preamble: plainHeader(header) });
  }
  const format = { size: blockSize / channels, floating: tag === FLOAT };
  if (!(tag === PCM ? [1, 2, 3, 4] : tag === FLOAT ? [4, 8] : []).includes(format.size)) return undefined;
  return {
    sampleRate,
    channels,
    length: Math.floor((end - start) / blockSize),
    isPlain: true,
    *read(from, { channel }) {
      const mixer = new Mixer(channels, channel);
      try {
        for (const { length } of readChunks(path, mixer.pcmBuffer(format), start + from * blockSize, end))
          yield mixer.fromPcm(length, format);
      } finally {
        mixer.release();
      }
    },
  };
}

/** The same format under the simplest header, since the codec knows neither RF64 nor odd chunks. */
function plainHeader({ format }: WavHeader): Buffer {
  return Buffer.concat([Buffer.from('RIFF\0\0\0\0WAVE'), format, Buffer.from('data\0\0\0\0')]);
}
