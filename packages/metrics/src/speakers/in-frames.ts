import { toTimeline, type Segment, type Timeline } from '@diarist/core';
import type { Pair } from '../prepare/pair.js';
import { toTurns } from '../rows/rows.js';
import { mapSides, mergeOwn, retime, type Sides } from '../rows/side.js';

/**
 * The evaluated turns, each label's merged, and their region. Where the protocol has a frame step they are counted in
 * frames, as dscore counts: a frame is in a turn if its start is, and a last partial frame is dropped.
 */
export function inFrames({ evaluated, region: rows, protocol: { frame } }: Pair): Sides & { region: Timeline } {
  const region = toTurns(rows);
  const merged = mapSides(evaluated, mergeOwn);
  if (frame === 0) return { ...merged, region };
  const count = Math.floor((region.at(-1)?.end ?? 0) / frame);
  const index = (time: number) => {
    const nearest = Math.round(time / frame);
    return Math.min(count, nearest * frame < time ? nearest + 1 : nearest);
  };
  const toFrames = ({ start, end }: Segment) => ({ start: index(start), end: index(end) });
  return { ...mapSides(merged, (side) => retime(side, toFrames)), region: toTimeline(region.map(toFrames)) };
}
