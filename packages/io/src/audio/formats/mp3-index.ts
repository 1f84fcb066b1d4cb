import { InputError, type Hertz } from '@diarist/core';
import { readBytes } from '../file-bytes.js';

/** Where an MP3 file's frames are, and which of their samples are the recording. */
export interface Mp3Index {
  readonly sampleRate: Hertz;
  readonly channels: number;
  readonly samplesPerFrame: number;
  /** Each frame's first byte, and the one after its last. */
  readonly starts: readonly number[];
  readonly ends: readonly number[];
  /** Samples of delay that the encoder and the decoder put in front. */
  readonly delay: number;
  readonly length: number;
}

interface FrameHeader {
  readonly sampleRate: Hertz;
  readonly channels: number;
  readonly samplesPerFrame: number;
  readonly size: number;
}

/** Layer III bit rates in kbit/s, for MPEG-1 and for MPEG-2 and 2.5. */
const BIT_RATES = [
  [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 0],
  [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160, 0],
];
const SAMPLE_RATES = [44100, 48000, 32000, 0];
const DECODER_DELAY = 529;
const LONGEST_FRAME = 1441;
/** Frames in a row that prove a header to be no accident. */
const PROOF = 4;
const WINDOW = 1 << 20;
/** A file with no frame this near its start is not an MP3. */
const FIRST_FRAME_WITHIN = 1 << 13;

/** Finds every Layer III frame from `start` on, passing over tags and junk. Undefined if it is not an MP3. */
export function indexMp3(path: string, start: number, size: number): Mp3Index | undefined {
  const [starts, ends]: number[][] = [[], []];
  let first: FrameHeader | undefined;
  let channels = 1;
  let [base, bytes] = [start, readBytes(path, start, 4 * FIRST_FRAME_WITHIN)];
  for (let at = start; at < size;) {
    if (at + (PROOF + 1) * LONGEST_FRAME > base + bytes.length && base + bytes.length < size)
      [base, bytes] = [at, readBytes(path, at, WINDOW)];
    const header = parseHeader(bytes, at - base);
    const follows = at === ends.at(-1) && header?.sampleRate === first?.sampleRate;
    if (!header || at + header.size > size || !(follows || isProved(bytes, at - base, header))) {
      if (!first && at - start > FIRST_FRAME_WITHIN) return undefined;
      at++;
      continue;
    }
    first ??= header;
    if (header.sampleRate !== first.sampleRate)
      throw new InputError('its sample rate changes part of the way through.');
    const lastEnd = ends.at(-1) ?? at;
    // Frames lost here would make every later time wrong. Files that were joined have tags between them.
    if (at - lastEnd > header.size && !/^(ID3|TAG|APE|LYR)/.test(readBytes(path, lastEnd, 3).toString('latin1'))) {
      throw new InputError(
        `it is damaged after ${((starts.length * first.samplesPerFrame) / first.sampleRate).toFixed(2)} s.`,
      );
    }
    channels = Math.max(channels, header.channels);
    starts.push(at);
    ends.push((at += header.size));
  }
  if (!first) return undefined;

  const { sampleRate, samplesPerFrame } = first;
  const tag = parseInfoTag(readBytes(path, starts[0], first.size), first);
  if (tag) [starts, ends].forEach((list) => list.shift());
  const { frames = 0, delay = 0, padding = 0 } = tag ?? {};
  // Encoders differ on whether the tag's own frame counts.
  if (starts.length < frames - 1)
    throw new InputError(
      `it is truncated or damaged: the header claims ${frames} MP3 frames, and there are ${starts.length}.`,
    );
  const length = Math.max(0, starts.length * samplesPerFrame - delay - Math.max(0, padding));
  return { sampleRate, channels, samplesPerFrame, starts, ends, delay, length };
}

function parseHeader(bytes: Buffer, at: number): FrameHeader | undefined {
  if (bytes[at] !== 0xff || (bytes[at + 1] & 0xe6) !== 0xe2 || at + 4 > bytes.length) return undefined;
  const version = (bytes[at + 1] >> 3) & 3;
  const samplesPerFrame = version === 3 ? 1152 : 576;
  const sampleRate = SAMPLE_RATES[(bytes[at + 2] >> 2) & 3] / [4, Infinity, 2, 1][version];
  const bitRate = BIT_RATES[version === 3 ? 0 : 1][bytes[at + 2] >> 4];
  if (!sampleRate || !bitRate) return undefined;
  const size = Math.floor((125 * samplesPerFrame * bitRate) / sampleRate) + ((bytes[at + 2] >> 1) & 1);
  return { sampleRate, channels: bytes[at + 3] >> 6 === 3 ? 1 : 2, samplesPerFrame, size };
}

function isProved(bytes: Buffer, at: number, { sampleRate }: FrameHeader): boolean {
  for (let frames = 0; frames < PROOF && at !== bytes.length; frames++) {
    const header = parseHeader(bytes, at);
    if (header?.sampleRate !== sampleRate) return false;
    at += header.size;
  }
  return true;
}

/** The Xing or Info tag that takes the place of the first frame's audio, with LAME's gapless fields. */
function parseInfoTag(frame: Buffer, { samplesPerFrame, channels }: FrameHeader) {
  const at = 4 + (samplesPerFrame === 1152 ? [17, 32] : [9, 17])[channels - 1];
  if (frame.length < at + 12 || !['Xing', 'Info'].includes(frame.toString('latin1', at, at + 4))) return undefined;
  const flags = frame[at + 7];
  const frames = flags & 1 ? frame.readUInt32BE(at + 8) : 0;
  const lame = [4, 4, 100, 4].reduce((end, size, bit) => end + size * ((flags >> bit) & 1), at + 8);
  if (frame.length < lame + 24 || !/^(LAME|Lav[cf])/.test(frame.toString('latin1', lame, lame + 4))) return { frames };
  const gaps = frame.readUIntBE(lame + 21, 3);
  return { frames, delay: (gaps >> 12) + DECODER_DELAY, padding: (gaps & 0xfff) - DECODER_DELAY };
}
