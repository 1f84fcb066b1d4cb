import { InputError, type Hertz, type Seconds } from '@diarist/core';
import { readWavHeader, WAV_START, type WavHeader } from '../audio/formats/wav-header.js';
import { Mixer, type PcmFormat } from '../audio/mixer.js';
import type { ByteReader } from './arriving-bytes.js';

/** How uncompressed samples arrive. The sizes are what a header claimed when it was read. */
export interface LiveLayout extends PcmFormat, Partial<Pick<WavHeader, 'dataSize' | 'fileSize'>> {
  readonly sampleRate: Hertz;
  readonly channels: number;
  /** The bytes that are said to follow the samples. */
  readonly trailer?: number;
}

const LONGEST_HEADER = 1 << 20;
/** Channels are mixed in blocks of this length, however they arrive, since the mixer judges their phase by the block. */
const MIXED: Seconds = 0.025;
const [PCM, FLOAT] = [1, 3];
const AFTER_SAMPLES = /^\0?(LIST|[iI][dD]3|TAG|APET|cue |bext|iXML|axml|_PMX|smpl|acid|cart|PEAK|levl|JUNK|DISP|fact)/;
const NOT_RAW = /^(OggS\0|fLaC|ID3[\x02-\x04]\0|\x1aE\xdf\xa3|....ftyp)/s; // eslint-disable-line no-control-regex

/** Takes the header of an uncompressed WAV, or none if there is a `rate`. Of anything else nothing is taken. */
export async function readLayout(reader: ByteReader, rate: Hertz | undefined): Promise<LiveLayout | undefined> {
  await reader.fill(12);
  const head = reader.held.toString('latin1', 0, 12);
  if (rate !== undefined) {
    if (!WAV_START.test(head) && !NOT_RAW.test(head))
      return { sampleRate: rate, channels: 1, size: 2, floating: false };
    throw new InputError('it has a header, and so is not raw samples. Leave the rate out.');
  }
  if (!WAV_START.test(head)) return undefined;
  const { tag, channels, sampleRate, blockSize, isBigEndian, start, dataSize, fileSize } = await awaitHeader(reader);
  const size = blockSize / channels;
  if (isBigEndian || !(tag === PCM ? [1, 2, 3, 4] : tag === FLOAT ? [4, 8] : []).includes(size)) return undefined;
  reader.take(start);
  return {
    sampleRate,
    channels,
    size,
    floating: tag === FLOAT,
    dataSize,
    fileSize,
    trailer: fileSize - start - dataSize,
  };
}

/** A header that seems to be cut short may only be late. */
async function awaitHeader(reader: ByteReader): Promise<WavHeader> {
  for (;;) {
    const { held } = reader;
    try {
      return readWavHeader((at, length) => held.subarray(at, at + length), held.length);
    } catch (error) {
      if (held.length > LONGEST_HEADER) throw new InputError('it is damaged: no samples begin in its first 1 MiB.');
      if (!(await reader.fill(held.length + 1))) throw error;
    }
  }
}

/** The bytes of samples that a header promises. */
const promised = ({ dataSize, channels, size }: LiveLayout) =>
  dataSize && dataSize % (channels * size) === 0 ? dataSize : Infinity;

/** What goes on after the samples that a header promised: another WAV, more samples since that was a guess, or nothing. */
async function readSequel(reader: ByteReader, layout: LiveLayout): Promise<LiveLayout | undefined> {
  if (!(await reader.fill(5))) return undefined;
  const head = reader.held.toString('latin1', 0, 5);
  const riff = /^\0?(?=RIFF|RF64)/.exec(head);
  if (!riff && !AFTER_SAMPLES.test(head)) return { ...layout, dataSize: undefined };
  const trailer = riff?.[0].length ?? layout.trailer ?? 0;
  if (trailer < 0 || trailer > LONGEST_HEADER || !(await reader.fill(trailer + 12))) return undefined;
  if (!WAV_START.test(reader.held.toString('latin1', trailer, trailer + 12))) return undefined;
  reader.take(trailer);
  const next = await readLayout(reader, undefined);
  if (next && (['sampleRate', 'channels', 'size', 'floating'] as const).every((key) => next[key] === layout[key]))
    return next;
  throw new InputError('a second WAV in it has another rate, depth or number of channels. Convert them to one form.');
}

/** Mono samples as they arrive, through any WAV files that follow one another. */
export async function* readPcm(reader: ByteReader, layout: LiveLayout, channel: number | undefined) {
  const { channels, size, sampleRate } = layout;
  const mixer = new Mixer(channels, { channel: channel && channel - 1 });
  const buffer = mixer.pcmBuffer(layout);
  const frame = channels * size;
  const block = Math.min(buffer.length, frame * Math.round(MIXED * sampleRate));
  const [least, most] = channels > 1 && !channel ? [block, block] : [frame, buffer.length];
  let [part, left] = [layout, promised(layout)];
  try {
    for (;;) {
      if (left === 0) {
        const sequel = await readSequel(reader, part);
        if (!sequel) return;
        [part, left] = [sequel, promised(sequel)];
      }
      await reader.fill(Math.min(least, left));
      const length = Math.floor(Math.min(reader.held.length, most, left) / frame) * frame;
      if (length === 0) return;
      buffer.set(reader.take(length));
      left -= length;
      yield mixer.fromPcm(length, layout);
    }
  } finally {
    mixer.release();
  }
}
