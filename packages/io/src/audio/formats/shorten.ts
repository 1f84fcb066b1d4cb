// Shorten, the lossless coding of LDC's corpora, by Robinson's report CUED/F-INFENG/TR.156 (1994). ffmpeg lacks its mu-law types.
import { InputError } from '@diarist/core';
import { readChunks } from '../file-bytes.js';
import type { Span } from '../source.js';

const [QUIT, BLOCK_SIZE, BIT_SHIFT, LPC, ZERO, VERBATIM] = [4, 5, 6, 7, 8, 9];
/** Commands 0 to 3 predict by polynomials, with these weights for the samples before. */
const POLYNOMIALS = [[], [1], [2, -1], [3, -3, 1]];
const LPC_FRACTION = 5;
const [MU_LAW, MU_LAW_WITH_TWO_ZEROS] = [0, 8];
const SIGNED_16_BITS = [3, 5];
/** The means of the last blocks are summed for each block. The encoder keeps 4, or none. */
const LARGEST = { block: 1 << 16, order: 32, means: 64 };

/** Rice codes, from the bytes of a span. Past its end they are all 0. */
class Codes {
  hasEnded = false;
  private bytes: Uint8Array = new Uint8Array(0);
  private at = 0;
  private word = 0;
  private count = 0;

  constructor(private readonly chunks: Iterator<Uint8Array, unknown>) {}

  private load(): void {
    if (this.at === this.bytes.length) {
      const { done, value } = this.chunks.next();
      [this.bytes, this.at, this.hasEnded] = [done ? Uint8Array.of(0x80) : value, 0, done === true];
    }
    this.word |= this.bytes[this.at++] << (24 - this.count);
    this.count += 8;
  }

  unsigned(bits: number): number {
    let high = 0;
    while (this.word === 0) {
      high += this.count;
      this.count = 0;
      this.load();
    }
    const zeros = Math.clz32(this.word);
    this.word = (this.word << zeros) << 1;
    this.count -= zeros + 1;
    while (this.count < bits) this.load();
    const low = (this.word >>> 1) >>> (31 - bits);
    this.word <<= bits;
    this.count -= bits;
    return ((high + zeros) << bits) | low;
  }

  signed(bits: number): number {
    const value = this.unsigned(bits + 1);
    return (value >>> 1) ^ -(value & 1);
  }

  /** A number after its own width, which a damaged stream is the only one to put past `most`. */
  long(most: number): number {
    return this.atMost(this.unsigned(this.atMost(this.unsigned(2), 24)), most);
  }

  atMost(value: number, most: number): number {
    if (this.hasEnded || (value >= 0 && value <= most)) return this.hasEnded ? 0 : value;
    throw new InputError('it is damaged: the shorten stream makes no sense.');
  }
}

/** The blocks of the stream after `ajkg` and its version, with an array for each channel. They are valid until the next. */
export function* decodeShorten({ path, start, end }: Span, version: number, channels: number) {
  const chunks = readChunks(path, new Uint8Array(1 << 16), start, end);
  try {
    yield* decodeBlocks(new Codes(chunks), version > 1, channels);
  } finally {
    chunks.return(undefined);
  }
}

function* decodeBlocks(codes: Codes, rounds: boolean, channels: number): Generator<Float32Array[]> {
  const type = codes.long(10);
  if (codes.long(255) !== channels || ![MU_LAW, MU_LAW_WITH_TWO_ZEROS, ...SIGNED_16_BITS].includes(type))
    throw new InputError('its shorten stream is not of 16 bits or mu-law, or has other channels than its header.');
  let size = codes.long(LARGEST.block);
  const past = Math.max(3, codes.long(LARGEST.order));
  const meanCount = codes.long(LARGEST.means);
  for (let skipped = codes.long(LARGEST.block); skipped > 0; skipped--) codes.unsigned(7);
  const states = Array.from({ length: channels }, () => ({
    values: new Int32Array(past + LARGEST.block),
    means: new Array<number>(meanCount).fill(0),
    plane: new Float32Array(LARGEST.block),
  }));
  const average = (sum: number, count: number) => Math.trunc((sum + (rounds ? count >> 1 : 0)) / count) || 0;
  let [shift, channel, toFloat] = [0, 0, floatsOf(type, 0)];

  for (let command; (command = codes.atMost(codes.unsigned(2), VERBATIM)) !== QUIT && !codes.hasEnded;) {
    if (command === BLOCK_SIZE) size = codes.long(LARGEST.block);
    else if (command === BIT_SHIFT) toFloat = floatsOf(type, (shift = codes.atMost(codes.unsigned(2), 32)));
    else if (command === VERBATIM)
      for (let n = codes.atMost(codes.unsigned(5), LARGEST.block); n > 0; n--) codes.unsigned(8);
    else {
      const { values, means, plane } = states[channel];
      const scale = rounds ? shift : 0;
      const offset =
        average(
          means.reduce((sum, mean) => sum + mean, 0),
          meanCount,
        ) >> scale;
      const block = values.subarray(0, past + size);
      if (command === ZERO) block.fill(0, past);
      else readBlock(codes, command, block, { past, offset, rounds });
      let sum = 0;
      for (let i = 0; i < size; i++) {
        sum += block[past + i];
        plane[i] = toFloat(block[past + i]);
      }
      means.push(average(sum, size) << scale);
      means.shift();
      values.copyWithin(0, size, past + size);
      channel = (channel + 1) % channels;
      if (channel === 0 && !(codes.hasEnded as boolean)) yield states.map((state) => state.plane.subarray(0, size));
    }
  }
}

/** Fills a block after its `past` samples with residuals plus their predictions. */
function readBlock(
  codes: Codes,
  command: number,
  block: Int32Array,
  given: { past: number; offset: number; rounds: boolean },
) {
  const { past, offset } = given;
  const bits = codes.atMost(codes.unsigned(3), 23);
  const isLpc = command === LPC;
  const weights = isLpc
    ? Array.from({ length: codes.atMost(codes.unsigned(2), past) }, () => codes.signed(LPC_FRACTION))
    : POLYNOMIALS[command];
  const [fraction, base] = isLpc ? [LPC_FRACTION, Number(given.rounds) << LPC_FRACTION] : [0, 0];
  // The polynomials' weights add up to 1, so that the offset tells only on the other predictors.
  for (let i = past; i < block.length; i++) {
    let sum = base;
    for (let k = 0; k < weights.length; k++) sum += weights[k] * (block[i - 1 - k] - offset);
    block[i] = codes.signed(bits) + (sum >> fraction) + offset;
  }
}

/** What turns a coded value into a sample. For mu-law it is a rank among the levels whose `shift` low bits are zero. */
function floatsOf(type: number, shift: number): (value: number) => number {
  if (SIGNED_16_BITS.includes(type)) return (value) => value * 2 ** (shift - 15);
  const level = (code: number) => (((132 + 8 * (code & 15)) << (code >> 4)) - 132) / 32768;
  // Shorten's own scale for this, on which the loudest negative level is a multiple of everything.
  const isKept = (code: number) => (((16 + (code & 15)) << (code >> 4)) - (code < 80 ? 16 : 0)) % 2 ** shift === 0;
  const codes = [...Array(128).keys()];
  const positive = codes.filter(isKept).map(level);
  const negative = codes.filter((code) => isKept(code) || code === 127).map(level);
  const zeros = Number(type === MU_LAW_WITH_TWO_ZEROS);
  return (value) => (value >= 0 ? (positive.at(value) ?? 0) : -(negative.at(-value - zeros) ?? 0));
}
