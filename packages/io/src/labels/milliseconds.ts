import { byTime, type Annotation, type Segment } from '@diarist/core';

/** The segments as text formats hold them: sorted, in whole milliseconds, and not past the end of the recording. */
export function toMilliseconds<T extends Segment>({
  segments,
  duration = Infinity,
}: Pick<Annotation, 'duration'> & { segments: readonly T[] }): T[] {
  const last = Math.floor(duration * 1000 + 1e-6);
  const round = (time: number) => Math.min(Math.round(time * 1000), last) / 1000;
  const rounded = segments.map((segment) => ({ ...segment, start: round(segment.start), end: round(segment.end) }));
  return rounded.filter(({ start, end }) => end > start).sort(byTime);
}
