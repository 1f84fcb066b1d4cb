import {
  frameSpan,
  intersection,
  maskToTimeline,
  runs,
  toTimeline,
  type Clock,
  type None,
  type Seconds,
  type Segment,
  type Settings,
  type Timeline,
} from '@diarist/core';
import * as z from 'zod';
import type { OwnSound } from './crosstalk.js';
import { fromDecibels } from './numbers.js';

export const decibels = (value: number) => z.number().min(0).max(100).default(value);

export const turnOptions = {
  onset: decibels(20).describe("A turn must come within this many decibels of the speaker's loud frames."),
  offset: decibels(28).describe('It lasts while it is within this many.'),
  gap: z.number().min(0).max(10).default(0.3).describe('Pauses of up to this many seconds are closed.'),
};

/** A frame is a channel's own if this share of its power is, and surely so from this one. */
const [SHARE, SURE] = [0.15, 0.5];
/** A turn is surely the channel's own, and over its onset, for this long. */
const SUSTAINED: Seconds = 0.08;
/** A turn may go on for this long past what the speech detector found. */
const SLACK: Seconds = 0.2;
/** A voiced sound needs no speech detector if it is under this many seconds, and within this many decibels of the loud frames. */
const [BRIEF, LOUD] = [2, 12];

/** The times at which a channel's own sound is speech. */
export function ownTurns(
  { excess, share }: OwnSound,
  clock: Clock,
  { speech, voiced }: Readonly<Record<'speech' | 'voiced', Timeline>>,
  { onset, offset, gap }: Settings<typeof turnOptions, None>,
): Timeline {
  const low = fromDecibels(-offset);
  const mask = new Uint8Array(excess.length).map((_, t) => Number(excess[t] > low && share[t] > SHARE));
  runs(mask).forEach(([first], i, all) => {
    if (i > 0 && (first - all[i - 1][1]) * clock.step < gap + 1e-6) mask.fill(1, all[i - 1][1], first);
  });
  const brief: Segment[] = [];
  for (const [first, end] of runs(mask)) {
    const comesWithin = (range: number) => {
      const least = fromDecibels(-range);
      const sure = excess.subarray(first, end).filter((own, t) => own > least && share[first + t] > SURE);
      return sure.length * clock.step > SUSTAINED - 1e-6;
    };
    if (!comesWithin(onset)) mask.fill(0, first, end);
    else if ((end - first) * clock.step < BRIEF && comesWithin(LOUD)) brief.push(frameSpan(clock, first, end));
  }
  // The weak sounds at a turn's ends are under the crosstalk.
  for (const [first, end] of runs(mask)) mask.fill(1, Math.max(0, first - 1), end + 1);
  const near = speech.map(({ start, end }) => ({ start: start - SLACK, end: end + SLACK }));
  return intersection(maskToTimeline(mask, clock), toTimeline([...near, ...intersection(brief, voiced)]));
}
