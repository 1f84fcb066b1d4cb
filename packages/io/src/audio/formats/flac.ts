import { concatenate, InputError } from '@diarist/core';
import { readBytes } from '../file-bytes.js';
import type { Source } from '../source.js';
import { codecSource, type Decoded, type Decoder } from './codec.js';
import { inStock } from './in-stock.js';

export const loadFlac = inStock(() => import('@audio/decode-flac'));

/** A FLAC stream that begins at `start`. */
export function openFlac(path: string, start: number, size: number): Source {
  const header = readBytes(path, start, 42);
  const info = streamInfo(header);
  const bits = ((header.readUInt16BE(20) >> 4) & 31) + 1;
  // Tags and pictures are passed over, and so is an ID3v1 tag at the end, which would hide the last frame.
  let first = start + 4;
  for (let last = false; !last;) {
    const head = readBytes(path, first, 4);
    if (head.length < 4) throw new InputError('it is truncated: the FLAC stream ends in its header.');
    last = head[0] >= 0x80;
    first += 4 + head.readUIntBE(1, 3);
  }
  const end = size > 128 && readBytes(path, size - 128, 3).toString('latin1') === 'TAG' ? size - 128 : size;
  return codecSource({ path, load: () => loadFrameDecoder(bits), ...info, start: first, end, exact: true });
}

/** The STREAMINFO block, from the bytes that begin with `fLaC`. */
export function streamInfo(bytes: Buffer): Omit<Source, 'read'> {
  if (bytes.length < 42) throw new InputError('it is truncated: the FLAC stream ends in its header.');
  const length = (bytes[21] & 15) * 2 ** 32 + bytes.readUInt32BE(22);
  return {
    sampleRate: bytes.readUIntBE(18, 3) >> 4,
    channels: ((bytes[20] >> 1) & 7) + 1,
    length: length || undefined,
  };
}

const LONGEST_FRAME_HEADER = 16;
const LONGEST_FRAME = 1 << 21;

/** The codec drops a frame whose header spans two chunks, so what may begin one is held back for the next chunk. */
async function loadFrameDecoder(bits: number): Promise<Decoder> {
  const decoder = await loadFlac();
  let held: Uint8Array = new Uint8Array(0);
  // After a frame with a wrong checksum the codec gives nothing more, and no error.
  let unanswered = 0;
  const broken = new InputError('it is truncated or damaged: a FLAC frame is cut short or fails its checksum.');
  return {
    decode(chunk) {
      const bytes = Buffer.concat([held, chunk]);
      let cut = Math.max(0, bytes.length - LONGEST_FRAME_HEADER);
      while (cut < bytes.length && !(bytes[cut] === 0xff && (bytes.at(cut + 1) ?? 0xf8) >> 1 === 0xf8 >> 1)) cut++;
      held = bytes.subarray(cut);
      const decoded = decoder.decode(bytes.subarray(0, cut));
      unanswered = chunk.length + (decoded.channelData.length > 0 ? 0 : unanswered);
      if (unanswered > LONGEST_FRAME) throw broken;
      return rescale(decoded, bits);
    },
    flush() {
      const [before, last] = [decoder.decode(held), decoder.flush()];
      if (unanswered > 0 && last.channelData.length === 0) throw broken;
      const channelData = last.channelData.map((plane, c) =>
        concatenate(Float32Array, [before.channelData.at(c) ?? [], plane]),
      );
      return rescale({ ...last, channelData }, bits);
    },
    free() {
      decoder.free();
    },
  };
}

/** The codec's full scale is one step short of a power of two. Undoing that gives the very samples of a WAV. */
function rescale(decoded: Decoded, bits: number): Decoded {
  const { floor } = Math;
  const [scale, step] = [2 ** (bits - 1) - 1, 2 ** (1 - bits)];
  for (const plane of decoded.channelData)
    for (let i = 0; i < plane.length; i++) plane[i] = floor(plane[i] * scale + 0.5) * step;
  return decoded;
}
