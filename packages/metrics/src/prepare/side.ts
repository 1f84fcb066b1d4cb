import type { LabelledSegment, Seconds, Segment, Timeline } from '@diarist/core';

/** A segment whose label is an index into its side's labels. */
export interface Turn extends Segment {
  readonly label: number;
}

/** A reference or a hypothesis, ready to measure: its turns are sorted by start, and none is empty. */
export interface Side {
  readonly labels: readonly string[];
  readonly turns: readonly Turn[];
}

/** A reference and a hypothesis of the same time. */
export interface Sides {
  readonly reference: Side;
  readonly hypothesis: Side;
}

/** The same change to both sides. */
export function mapSides<From, To>(sides: Record<keyof Sides, From>, change: (side: From) => To): Record<keyof Sides, To> {
  return { reference: change(sides.reference), hypothesis: change(sides.hypothesis) };
}

const byStart = (a: Segment, b: Segment) => a.start - b.start;

/** Numbers the labels and sorts the turns, with empty ones still among them. */
export function toSide(segments: readonly LabelledSegment[], toMicroseconds: boolean): Side {
  const { round } = Math;
  const numbers = new Map<string, number>();
  const turns: Turn[] = [];
  let sorted = true;
  for (let i = 0, last = 0; i < segments.length; i++) {
    const segment = segments[i];
    let label = numbers.get(segment.label);
    if (label === undefined) numbers.set(segment.label, (label = numbers.size));
    const start = toMicroseconds ? round(segment.start * 1e6) / 1e6 : segment.start;
    const end = toMicroseconds ? round(segment.end * 1e6) / 1e6 : segment.end;
    if (!(end >= start)) throw new RangeError(`The segment from ${start} to ${end} ends before it starts.`);
    turns.push({ start, end, label });
    sorted &&= start >= last;
    last = start;
  }
  return { labels: [...numbers.keys()], turns: sorted ? turns : turns.sort(byStart) };
}

/** Merges each label's turns where they overlap, and if asked where they touch. Empty turns are dropped. */
export function mergeOwn({ labels, turns }: Side, touching: boolean): Side {
  const latest = new Int32Array(labels.length).fill(-1);
  const merged: Turn[] = [];
  for (let i = 0; i < turns.length; i++) {
    const turn = turns[i];
    if (turn.end === turn.start) continue;
    const at = latest[turn.label];
    const reach = at < 0 ? -Infinity : merged[at].end;
    if (touching ? turn.start > reach : turn.start >= reach) latest[turn.label] = merged.push(turn) - 1;
    else if (turn.end > reach) merged[at] = { start: merged[at].start, end: turn.end, label: turn.label };
  }
  return { labels, turns: merged };
}

/** The parts of the turns inside a region. Both are sorted, so this is one pass. */
export function cropSide({ labels, turns }: Side, region: Timeline): Side {
  const parts: Turn[] = [];
  let sorted = true;
  for (let i = 0, first = 0, last = -Infinity; i < turns.length; i++) {
    const turn = turns[i];
    while (first < region.length && region[first].end <= turn.start) first++;
    for (let j = first; j < region.length && region[j].start < turn.end; j++) {
      const start = turn.start > region[j].start ? turn.start : region[j].start;
      const end = turn.end < region[j].end ? turn.end : region[j].end;
      if (end <= start) continue;
      parts.push(start === turn.start && end === turn.end ? turn : { start, end, label: turn.label });
      sorted &&= start >= last;
      last = start;
    }
  }
  return { labels, turns: sorted ? parts : parts.sort(byStart) };
}

/** Each label's turns. */
export function turnsByLabel({ labels, turns }: Side): Turn[][] {
  const groups = labels.map((): Turn[] => []);
  for (const turn of turns) groups[turn.label].push(turn);
  return groups;
}

/** Each label's time. */
export function labelDurations({ labels, turns }: Side): Float64Array {
  const durations = new Float64Array(labels.length);
  for (const { start, end, label } of turns) durations[label] += end - start;
  return durations;
}

/** The same side with each turn's times changed. Turns that become empty are dropped. */
export function retime({ labels, turns }: Side, change: (turn: Segment) => { start: Seconds; end: Seconds }): Side {
  return { labels, turns: turns.map((turn) => ({ ...change(turn), label: turn.label })).filter(({ start, end }) => end > start) };
}
