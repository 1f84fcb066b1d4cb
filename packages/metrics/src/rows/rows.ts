import { PACKED_WIDTH, type Seconds, type Segment } from '@diarist/core';
import { borrowWorkspace, take } from './kernel.js';

/** Packed segments. */
export type Rows = Float64Array;

/** A segment whose label is a number. */
export interface Turn extends Segment {
  readonly label: number;
}

export function toRows(segments: readonly (Segment & { readonly label?: unknown })[]): Rows {
  const rows = new Float64Array(segments.length * PACKED_WIDTH);
  segments.forEach(({ start, end, label }, i) => {
    rows[i * PACKED_WIDTH] = start;
    rows[i * PACKED_WIDTH + 1] = end;
    rows[i * PACKED_WIDTH + 2] = typeof label === 'number' ? label : 0;
  });
  return rows;
}

export function toTurns(rows: Rows): Turn[] {
  const turns: Turn[] = [];
  for (let at = 0; at < rows.length; at += PACKED_WIDTH)
    turns.push({ start: rows[at], end: rows[at + 1], label: rows[at + 2] });
  return turns;
}

/** The shortest segment that holds the rows, or those of them that are not empty. It ends before it starts if there are none. */
export function extentOf(given: Rows, withEmpty: boolean): Segment {
  const { kernel, rows, out } = borrowWorkspace({ rows: [Float64Array, given.length], out: [Float64Array, 2] });
  rows.set(given);
  out.set([Infinity, -Infinity]);
  kernel.extent(rows.byteOffset, rows.byteLength, withEmpty, out.byteOffset);
  return { start: out[0], end: out[1] };
}

/** A collar around both ends of each row that is not empty, or else of each that is. */
export function collarsOf(given: Rows, collar: Seconds, empty: boolean): Rows {
  const { kernel, rows, out } = borrowWorkspace({
    rows: [Float64Array, given.length],
    out: [Float64Array, 2 * given.length],
  });
  rows.set(given);
  return take(out, kernel.collars(rows.byteOffset, rows.byteLength, collar, empty, out.byteOffset));
}
