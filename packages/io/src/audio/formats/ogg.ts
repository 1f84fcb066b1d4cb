import { InputError } from '@diarist/core';
import { readBytes } from '../file-bytes.js';
import type { Source } from '../source.js';
import { codecSource } from './codec.js';
import { loadFlac, streamInfo } from './flac.js';
import { inStock } from './in-stock.js';

const PAGE_HEADER = 27;
const LONGEST_PAGE = 65307;

const loadVorbis = inStock(() => import('@audio/decode-vorbis'));

/** Opus, Vorbis or FLAC in an Ogg file, or undefined if it begins with anything else. */
export function openOgg(path: string, size: number): Source | undefined {
  const granule = lastGranule(readBytes(path, Math.max(0, size - 2 * LONGEST_PAGE), 2 * LONGEST_PAGE));
  const page = readBytes(path, 0, 512);
  const packet = page.subarray(PAGE_HEADER + page[PAGE_HEADER - 1]);
  const is = (magic: string) => packet.length >= 19 && packet.toString('latin1', 0, magic.length) === magic;
  // A recorded broadcast counts from when the station started, so a length that the size cannot explain is dropped.
  const length = granule > 0 && granule < 100 * size ? granule : undefined;
  if (is('OpusHead')) {
    const load = async () => (await import('@audio/decode-opus')).decoder();
    return codecSource({
      path,
      load,
      sampleRate: 48000,
      channels: packet[9],
      length: length && Math.max(0, length - packet.readUInt16LE(10)),
    });
  }
  if (is('\x01vorbis')) {
    return codecSource({ path, load: loadVorbis, sampleRate: packet.readUInt32LE(12), channels: packet[11], length });
  }
  return is('\x7fFLAC') ? codecSource({ path, load: loadFlac, ...streamInfo(packet.subarray(9)), length }) : undefined;
}

/** The position, in samples, at the end of the last page, which must be whole. */
function lastGranule(tail: Buffer): number {
  const at = tail.lastIndexOf('OggS\0');
  const body = at + PAGE_HEADER + tail[at + PAGE_HEADER - 1];
  const end = tail.subarray(at + PAGE_HEADER, body).reduce((sum, length) => sum + length, body);
  if (at < 0 || !(end <= tail.length)) throw new InputError('it is truncated: the last Ogg page is cut short.');
  return Number(tail.readBigInt64LE(at + 6));
}
