import { InputError, PACKED_WIDTH, type Packed, type Segment } from '@diarist/core';
import { borrowWorkspace, take } from './kernel.js';
import { toRows, toTurns, type Rows } from './rows.js';

/** A reference or a hypothesis, ready to measure: its turns are sorted by start. */
export type Side = Packed;

/** A reference and a hypothesis of the same time. */
export interface Sides {
  readonly reference: Side;
  readonly hypothesis: Side;
}

/** The same change to both sides. */
export function mapSides<From, To>(
  sides: Record<keyof Sides, From>,
  change: (side: From) => To,
): Record<keyof Sides, To> {
  return { reference: change(sides.reference), hypothesis: change(sides.hypothesis) };
}

/** Checks and sorts the turns. Empty ones stay. */
export function toSide({ labels, rows: given }: Packed, toMicroseconds: boolean): Side {
  const { kernel, rows, spare } = borrowWorkspace({
    rows: [Float64Array, given.length],
    spare: [Float64Array, given.length],
  });
  rows.set(given);
  const bad = kernel.snap(rows.byteOffset, rows.byteLength, toMicroseconds ? 1e6 : 0) / Float64Array.BYTES_PER_ELEMENT;
  if (bad >= 0)
    throw new InputError(`The segment from ${rows[bad]} to ${rows[bad + 1]} ends before it starts, or is not finite.`);
  kernel.sortRows(rows.byteOffset, rows.byteLength, spare.byteOffset);
  return { labels, rows: rows.slice() };
}

/** Merges each label's turns where they overlap and, unless told not to, where they touch. Empty turns are dropped. */
export function mergeOwn({ labels, rows: given }: Side, touching = true): Side {
  const { kernel, rows, latest } = borrowWorkspace({
    rows: [Float64Array, given.length],
    latest: [Int32Array, labels.length],
  });
  rows.set(given);
  return { labels, rows: take(rows, kernel.mergeOwn(rows.byteOffset, rows.byteLength, touching, latest.byteOffset)) };
}

/** The parts of the turns inside a region of sorted, separate rows. */
export function cropSide(side: Side, within: Rows, room = side.rows.length): Side {
  const { kernel, rows, region, out, spare } = borrowWorkspace({
    rows: [Float64Array, side.rows.length],
    region: [Float64Array, within.length],
    out: [Float64Array, room],
    spare: [Float64Array, room],
  });
  rows.set(side.rows);
  region.set(within);
  const crop = (to: number) => kernel.crop(rows.byteOffset, rows.byteLength, region.byteOffset, region.byteLength, to);
  const size = crop(0);
  if (size > out.byteLength) return cropSide(side, within, Math.ceil(size / Float64Array.BYTES_PER_ELEMENT));
  kernel.sortRows(out.byteOffset, crop(out.byteOffset), spare.byteOffset);
  return { labels: side.labels, rows: take(out, size) };
}

/** Each label's time. */
export function labelDurations({ labels, rows }: Side): Float64Array {
  const durations = new Float64Array(labels.length);
  for (let at = 0; at < rows.length; at += PACKED_WIDTH) durations[rows[at + 2]] += rows[at + 1] - rows[at];
  return durations;
}

/** How many labels have any time. */
export function labelsHeard(side: Side): number {
  return labelDurations(side).filter((time) => time > 0).length;
}

/** The same side with each turn's times changed, in a way that keeps their order. Turns may become empty. */
export function retime({ labels, rows }: Side, change: (turn: Segment) => Segment): Side {
  const turns = toTurns(rows).map((turn) => {
    const { start, end } = change(turn);
    return { start, end, label: turn.label };
  });
  return { labels, rows: toRows(turns) };
}
