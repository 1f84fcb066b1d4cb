import { concatenate } from '@diarist/core';

/**
 * Blocks of samples with some more before and after: `hold` repeats the end's own value, so that a DC offset makes no
 * step there, and `reflect` mirrors the samples about it.
 */
export async function* extendEdges(
  blocks: AsyncIterable<Float32Array>,
  [before, after]: readonly [number, number],
  mode: 'hold' | 'reflect',
): AsyncGenerator<Float32Array> {
  const reach = mode === 'hold' ? 1 : Math.max(before, after) + 1;
  const inwards = (distance: number, { length }: Float32Array) => Math.min(distance, reach - 1, length - 1);
  const lead = (head: Float32Array) => new Float32Array(before).map((_, i) => head[inwards(before - i, head)]);
  /** The latest samples. Until there are enough to mirror, none have been passed on. */
  let latest: Float32Array = new Float32Array(0);
  for await (const block of blocks) {
    if (latest.length >= reach) yield block;
    else if (latest.length + block.length >= reach) {
      yield lead(concatenate(Float32Array, [latest, block.subarray(0, reach)]));
      yield* [latest, block];
    }
    latest = concatenate(Float32Array, [latest, block.subarray(-reach)]).subarray(-reach);
  }
  if (latest.length === 0) return;
  if (latest.length < reach) yield* [lead(latest), latest];
  yield new Float32Array(after).map((_, i) => latest[latest.length - 1 - inwards(i + 1, latest)]);
}
