import { Mixer } from '../mixer.js';

/** Whole MP3 frames, of which only the last `length` samples are wanted. Those before them prime the decoder. */
export interface Mp3Piece {
  readonly bytes: Uint8Array;
  readonly length: number;
  readonly channels: number;
  readonly channel: number | undefined;
}

/** Decodes a piece to mono with a decoder of its own, so that the result is the same in any thread and any order. */
export async function decodeMp3Piece({ bytes, length, channels, channel }: Mp3Piece): Promise<Float32Array<ArrayBuffer>> {
  const decoder = await (await import('@audio/decode-mp3')).decoder();
  const { channelData } = decoder.decode(bytes);
  decoder.free();
  const planes = channelData.map((plane) => plane.subarray(Math.max(0, plane.length - length)));
  const mono = new Float32Array(length);
  let at = length - (planes.at(0)?.length ?? 0);
  for (const block of new Mixer(channels, channel).fromPlanes(planes)) {
    mono.set(block, at);
    at += block.length;
  }
  return mono;
}
