import { LevelMeter, type Hertz } from '@diarist/core';
import { Mixer } from '../mixer.js';
import { decodeMp3 } from './mpg123.js';
import { sharedRoom } from './planes.js';

/** Whole MP3 frames. */
export interface Mp3Piece {
  readonly bytes: Uint8Array;
  /** The samples in them. */
  readonly length: number;
  readonly channels: number;
  readonly channel: number | undefined;
  /** Its rate, if its channels' levels are wanted. */
  readonly meterRate: Hertz | undefined;
}

/** Decodes a piece to mono with a decoder of its own, so that the result is the same in any thread and any order. It gives its meter's sums. */
export async function decodeMp3Piece({ bytes, length, channels, channel, meterRate }: Mp3Piece, given: Float32Array) {
  const room = given.length < length ? sharedRoom(2 * length) : given;
  const mono = room.subarray(0, length);
  const meter = meterRate === undefined ? undefined : new LevelMeter(channels, meterRate);
  const mixer = new Mixer(channels, { channel, meter });
  let filled = 0;
  await decodeMp3(bytes, (planes) => {
    for (const block of mixer.fromPlanes(planes)) {
      mono.set(block, filled);
      filled += block.length;
    }
  });
  mixer.release();
  // The decoder may pass over first frames whose data begins before the piece.
  if (filled < mono.length) mono.copyWithin(mono.length - filled, 0).fill(0, 0, mono.length - filled);
  return { room, sums: meter?.sums };
}
