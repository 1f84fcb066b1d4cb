import { frameSpan, runs, type LabelledSegment, type Seconds } from '@diarist/core';
import { rewriteByRank, type Track } from './track.js';
import type { Decoding } from './window-model.js';

/**
 * The runs of frames whose median-filtered activity is over a threshold. That is where most of the filter's frames
 * are over it, so nothing is sorted. The ends are mirrored.
 */
export function activeRuns(activity: Float32Array, threshold: number, median: number): [number, number][] {
  const { length } = activity;
  const half = median >> 1;
  const isOver = (t: number) => {
    const folded = (t < 0 ? -t - 1 : t) % (2 * length);
    return Number(activity[folded < length ? folded : 2 * length - 1 - folded] > threshold);
  };
  const mask = new Uint8Array(length);
  let votes = 0;
  for (let t = -half; t < half; t++) votes += isOver(t);
  for (let t = 0; t < length; t++) {
    votes += isOver(t + half);
    mask[t] = Number(votes > half);
    votes -= isOver(t - half);
  }
  return runs(mask);
}

/** The segments in which tracks are active, each with its mean activity as its confidence. Labels are numbers, as text. */
export function decode(
  tracks: readonly Track[],
  { threshold, margin, medians }: Decoding,
  step: Seconds,
): LabelledSegment[] {
  const handicapped = margin > 0 ? tracks.map((track) => ({ ...track, activity: track.activity.slice() })) : tracks;
  if (margin > 0) rewriteByRank(handicapped, (activity, rank) => activity - rank * margin);
  return tracks.flatMap(({ label, first, activity }, i) =>
    activeRuns(handicapped[i].activity, threshold, medians.at(label) ?? medians[0]).map(([from, to]) => ({
      ...frameSpan({ start: step / 2, step }, first + from, first + to),
      label: String(label),
      confidence: Math.round((1000 * activity.subarray(from, to).reduce((a, b) => a + b)) / (to - from)) / 1000,
    })),
  );
}
