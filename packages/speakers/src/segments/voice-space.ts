import {
  addRidge,
  copyRows,
  dot,
  frameAt,
  moments,
  multiply,
  row,
  rowRange,
  sampleRows,
  timelineToMask,
  toTimeline,
  whiteningMatrix,
  zeros,
  type Frames,
  type Tensor,
  type Timeline,
} from '@diarist/core';
import * as z from 'zod';
import { nudged } from './nudged.js';
import type { VoiceFrames } from './run-frames.js';

/** The frames, and the segments, that are enough to estimate a space from. */
const [FRAMES, SEGMENTS] = [4096, 256];
/** The share by which each cepstral variance is raised before whitening. */
const RIDGE = 0.02;
/** With this many frames, cepstra get half their weight: whitening a few makes them all differ. */
const FEW = 20;
const TOGETHER = 64;
/** Frames in overlap count for next to nothing in a speaker's centroid. */
export const IN_OVERLAP = 0.03;

export const cepstraOption = z
  .number()
  .min(0)
  .max(10)
  .default(0.35)
  .describe('The weight of the whitened cepstra, which tell microphones apart too, beside an embedding of length 1.');

/** The mean frame of each segment. Times that hold no frame's centre take the nearest. */
export function meanFrames(frames: Frames, segments: readonly Timeline[]): Tensor {
  const [count, width] = frames.shape;
  const means = zeros(segments.length, width);
  const clock = nudged(frames);
  const ranges = (count > 0 ? segments : []).map((times) =>
    times.map(({ start, end }) => {
      const first = Math.min(count - 1, frameAt(clock, start));
      return [first, Math.min(count, Math.max(first + 1, frameAt(clock, end)))];
    }),
  );
  // Segments that lie together are pooled by one product with their masks.
  for (let from = 0, to = 1; from < ranges.length; from = to++) {
    const first = ranges[from][0][0];
    const isNear = (own: number[][]) => own[0][0] >= first && own[0][0] < first + TOGETHER;
    while (to < ranges.length && isNear(ranges[to])) to++;
    const group = ranges.slice(from, to);
    const end = group.flat().reduce((latest, range) => Math.max(latest, range[1]), 0);
    const masks = zeros(group.length, end - first);
    group.forEach((own, i) => {
      const share = 1 / own.reduce((sum, range) => sum + range[1] - range[0], 0);
      for (const range of own) row(masks, i).fill(share, range[0] - first, range[1] - first);
    });
    multiply(masks, rowRange(frames, first, end), { into: means.data.subarray(from * width) });
  }
  return means;
}

/** The median length of the rows' first `size` columns, or 1 if they have none. */
export function medianLength(rows: Tensor, size: number): number {
  const lengths = Float64Array.from({ length: rows.shape[0] }, (_, i) => {
    const own = row(rows, i).subarray(0, size);
    return Math.sqrt(dot(own, own));
  }).sort();
  return lengths[lengths.length >> 1] || 1;
}

/**
 * The space in which one recording's voices are compared: `(frame - centre) transform`. A segment's embedding has about
 * length 1 in it, and the cepstra of the speech are white, times `weight`.
 */
export function voiceSpace(frames: VoiceFrames, segments: readonly Timeline[], weight: number) {
  const [, width] = frames.shape;
  const cepstra = frames.cepstra ?? 0;
  const invariant = width - cepstra;
  const [centre, transform] = [new Float64Array(width), zeros(width, width)];

  const means = meanFrames(
    frames,
    segments.filter((_, i) => i % Math.ceil(segments.length / SEGMENTS) === 0),
  );
  const length = medianLength(means, invariant);
  for (let d = 0; d < invariant; d++) transform.data[d * width + d] = 1 / length;
  if (cepstra === 0) return { centre, transform, invariant: undefined };

  const mask = timelineToMask(toTimeline(segments.flat()), nudged(frames));
  const sample = sampleRows(
    frames,
    FRAMES,
    Int32Array.from(mask.keys()).filter((t) => mask[t]),
  );
  const count = sample.shape[0];
  const own = zeros(count, cepstra);
  for (let t = 0; t < count; t++) row(own, t).set(row(sample, t).subarray(invariant));
  if (count < 2) return { centre, transform, invariant };
  const { mean, scatter } = moments(own);
  const whitening = whiteningMatrix(
    addRidge(
      scatter.map((sum) => sum / count),
      cepstra,
      RIDGE + cepstra / count,
    ),
    cepstra,
  );
  centre.set(mean, invariant);
  const gain = (weight * count) / (count + FEW);
  for (let d = 0; d < cepstra; d++)
    row(transform, invariant + d).set(
      row(whitening, d).map((x) => gain * x),
      invariant,
    );
  return { centre, transform, invariant };
}

/** Rows without their cepstra. */
export function embeddingsOf({ data, shape: [count, width] }: Tensor, { cepstra = 0 }: VoiceFrames): Tensor {
  const rows = zeros(count, width - cepstra);
  copyRows(data, width, rows.data, width - cepstra, count);
  return rows;
}
