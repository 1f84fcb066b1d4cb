import { timelinesByLabel, type LabelledSegment } from './annotation.js';
import { byTime } from './timeline.js';

/**
 * Gives each moment to one segment. One that lies within another, as a "yes" does within a turn, is dropped, and two that
 * overlap at their ends meet in the middle.
 */
export function withoutOverlap(segments: readonly LabelledSegment[]): LabelledSegment[] {
  const outer: LabelledSegment[] = [];
  for (const segment of segments.toSorted((a, b) => a.start - b.start || b.end - a.end))
    if (segment.end > (outer.at(-1)?.end ?? -Infinity)) outer.push(segment);
  const middle = (i: number) => Math.round((outer[i].end + outer[i + 1].start) * 5e5) / 1e6;
  return outer
    .map((segment, i) => ({
      ...segment,
      start: i > 0 ? Math.max(segment.start, middle(i - 1)) : segment.start,
      end: i + 1 < outer.length ? Math.min(segment.end, middle(i)) : segment.end,
    }))
    .filter(({ start, end }) => end > start);
}

/** The segments, sorted, with each label's own joined where they overlap or are at most `maxGap` seconds apart. */
export function joinTurns(segments: readonly LabelledSegment[], maxGap = 0): LabelledSegment[] {
  return [...timelinesByLabel(segments, maxGap)]
    .flatMap(([label, times]) => times.map((time) => ({ ...time, label })))
    .sort(byTime);
}
