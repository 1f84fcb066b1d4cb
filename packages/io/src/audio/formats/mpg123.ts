import { createRecycler } from '@diarist/core';
import { Planes, planesIn } from './planes.js';

/** What the package's decoder drives. Its own methods copy the samples into new arrays twice, and take 16 MiB for each stream. */
interface Mpg123 extends Record<'_samplesDecodedPtr' | '_sampleRatePtr' | '_errorStringPtr', Memory<Uint32Array>> {
  readonly _input: Memory<Uint8Array>;
  readonly _output: Memory<Float32Array>;
  _decoder: number;
  readonly _common: {
    readonly wasm: {
      mpeg_frame_decoder_create(result: number, isGapless: number): number;
      mpeg_frame_decoder_destroy(decoder: number): void;
      mpeg_decoder_feed(decoder: number, bytes: number, size: number): number;
      mpeg_decoder_read(decoder: number, to: number, size: number, count: number, rate: number, error: number): number;
    };
  };
}
interface Memory<View> {
  readonly ptr: number;
  readonly buf: View;
}

/** Bytes decoded at once: few enough for their samples to stay in the processor's cache. */
const CHUNK = 1 << 13;
const NEED_MORE = -10;

const instances = createRecycler<Promise<{ codec: Mpg123; planes: Planes }>>();

async function instantiate() {
  const codec = (await (await import('@audio/decode-mp3')).decoder()) as unknown as Mpg123;
  // Shared memory is slower to copy, so this has room for a chunk of all but the lowest bit rates.
  return { codec, planes: new Planes(new Float32Array(32 * CHUNK), 2) };
}

/** Decodes MP3 frames with a decoder that has heard no others. `take` is lent each part's left and right channel. */
export async function decodeMp3(bytes: Uint8Array, take: (planes: Float32Array[]) => void): Promise<void> {
  const { thing, release } = instances.take('mp3', instantiate);
  const { codec, planes } = await thing;
  const { _input: input, _output: output, _samplesDecodedPtr: cell, _sampleRatePtr, _errorStringPtr } = codec;
  const { wasm } = codec._common;
  const results = [output.ptr, output.buf.length, cell.ptr, _sampleRatePtr.ptr, _errorStringPtr.ptr] as const;
  for (let at = 0; at < bytes.length; at += CHUNK) {
    const chunk = bytes.subarray(at, at + CHUNK);
    input.buf.set(chunk);
    wasm.mpeg_decoder_feed(codec._decoder, input.ptr, chunk.length);
    planes.length = 0;
    // After a bad frame it reads on, by a byte at least.
    for (let status = 0, reads = 0; status !== NEED_MORE && reads < CHUNK; reads++) {
      cell.buf[0] = 0;
      status = wasm.mpeg_decoder_read(codec._decoder, ...results);
      planes.append(planesIn(output.buf.subarray(0, 2 * cell.buf[0]), 2, 0, cell.buf[0]));
    }
    take(planesIn(planes.room, 2, 0, planes.length));
  }
  wasm.mpeg_frame_decoder_destroy(codec._decoder);
  const failed = wasm.mpeg_frame_decoder_create(cell.ptr, 1);
  codec._decoder = cell.buf[0];
  if (!failed) release();
}
