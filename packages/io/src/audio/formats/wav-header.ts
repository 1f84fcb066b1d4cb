import { InputError, type Hertz } from '@diarist/core';

/** What a WAV file's chunks say. */
export interface WavHeader {
  /** The format tag; for an extensible file, that of its sub-format. */
  readonly tag: number;
  readonly channels: number;
  readonly sampleRate: Hertz;
  /** Bytes in a frame, or in a block of ADPCM. */
  readonly blockSize: number;
  /** The whole `fmt ` chunk. */
  readonly format: Buffer;
  /** Where the samples are. */
  readonly start: number;
  readonly end: number;
}

type Read = (position: number, length: number) => Buffer;

const EXTENSIBLE = 0xfffe;
const MOST_CHUNKS = 1000;

/** Walks the chunks of a RIFF or RF64 file of `size` bytes, and holds the sizes that they claim against it. */
export function readWavHeader(read: Read, size: number): WavHeader {
  let format: Buffer | undefined;
  let data: { start: number; end: number } | undefined;
  let longSize: number | undefined;
  for (let at = 12, chunks = 0; !(format && data); chunks++) {
    if (at + 8 > size || chunks > MOST_CHUNKS)
      throw new InputError(`it is truncated or damaged: the WAV has no ${format ? 'data' : 'format'} chunk.`);
    const head = read(at, 1024);
    const [name, length] = [head.toString('latin1', 0, 4), head.readUInt32LE(4)];
    if (name === 'ds64' && head.length >= 24) longSize = Number(head.readBigUInt64LE(16));
    if (name === 'fmt ') format = head.subarray(0, 8 + length);
    if (name === 'data') data = { start: at + 8, end: at + 8 + dataSize(read, at + 8, size, length, longSize) };
    at += 8 + length;
    // An odd chunk should be followed by a zero byte, which some writers leave out.
    if (length % 2 === 1 && !isChunkName(read(at, 4))) at++;
  }
  if (format.length < 24) throw new InputError('it is truncated or damaged: the WAV format chunk is too short.');
  const tag = format.readUInt16LE(format.readUInt16LE(8) === EXTENSIBLE && format.length >= 34 ? 32 : 8);
  const [channels, sampleRate, blockSize] = [format.readUInt16LE(10), format.readUInt32LE(12), format.readUInt16LE(20)];
  if (channels === 0 || blockSize === 0)
    throw new InputError('it is damaged: the WAV header says that it has no channels.');
  return { tag, channels, sampleRate, blockSize, format, ...data };
}

function dataSize(read: Read, start: number, size: number, claimed: number, longSize: number | undefined): number {
  const available = size - start;
  const riffSize = read(4, 4).readUInt32LE();
  const length = claimed === 0xffffffff && longSize ? longSize : claimed;
  // A program that writes to a pipe, or was killed, leaves placeholders: zero, or nearly 2 or 4 GiB.
  const unknown =
    length === 0xffffffff ||
    (length === 0 && !(isChunkName(read(start, 4)) && riffSize + 8 === size)) ||
    (isPlaceholder(length) && (isPlaceholder(riffSize) || riffSize === 0) && riffSize + 8 !== size);
  // Past 4 GiB a plain header's sizes wrap around.
  if (unknown || (available > length && (available - length) % 2 ** 32 === 0)) return available;
  if (length <= available) return length;
  throw new InputError(`it is truncated: the header claims ${length} bytes of audio, and there are ${available}.`);
}

function isPlaceholder(size: number): boolean {
  return (size >= 0x7fff0000 && size <= 0x80000100) || size >= 0xffffff00;
}

function isChunkName(bytes: Buffer): boolean {
  return /^[\w ]{4}$/.test(bytes.toString('latin1'));
}
