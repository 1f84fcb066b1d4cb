import { quantile } from '../quantile.js';
import { byTime, firstEndingAfter, type Segment } from '../timeline.js';
import type { Seconds } from '../units.js';

/** How far the times of one recording's words and turns can be trusted. */
export interface Precision {
  /** What brings the words into line with the turns. */
  readonly shift: Seconds;
  /** The usual gap or overlap between one word and the next, which is none if their times are consistent. */
  readonly jitter: Seconds;
  /** The usual distance from a turn's edge to the nearest edge of a word. */
  readonly mismatch: Seconds;
}

const PAUSE: Seconds = 0.4;
/** An edge that is further than this from any other has no partner. */
const FURTHEST: Seconds = 0.8;
/** A shift is halved if it rests on this many edges. */
const DOUBT = 8;

/** Measures that from the times themselves, since a forced aligner's are far better than a recogniser's. */
export function precisionOf(words: readonly Segment[], turns: readonly Segment[]): Precision {
  const gaps = words.slice(1).map(({ start }, i) => start - words[i].end);
  const starts = words.filter((_, i) => i === 0 || gaps[i - 1] > PAUSE);
  const ends = words.filter((_, i) => i === gaps.length || gaps[i] > PAUSE);
  const [early, late] = [offsets(starts, turns, 'start'), offsets(ends, turns, 'end')];
  const count = Math.min(early.length, late.length);
  const shift = (-(quantile(early, 0.5) + quantile(late, 0.5)) / 2) * (count / (count + DOUBT));
  const misses = (['start', 'end'] as const).flatMap((edge) => offsets(turns, words, edge, shift));
  // Pauses and overlaps are true gaps, so the median would be too high.
  return { shift, jitter: 2 * quantile(gaps.map(Math.abs), 0.25), mismatch: quantile(misses.map(Math.abs), 0.6) };
}

/** How far each segment's edge lies after the nearest such edge of the others, once those are shifted. */
function offsets(segments: readonly Segment[], others: readonly Segment[], edge: keyof Segment, shift = 0): number[] {
  const times = others.map((other) => ({ start: other[edge] + shift, end: other[edge] + shift })).sort(byTime);
  return segments.flatMap(({ [edge]: time }) => {
    const next = firstEndingAfter(times, time);
    const [behind, ahead] = [
      next > 0 ? time - times[next - 1].end : Infinity,
      time - (times.at(next)?.end ?? Infinity),
    ];
    return Math.min(behind, -ahead) > FURTHEST ? [] : behind < -ahead ? behind : ahead;
  });
}
