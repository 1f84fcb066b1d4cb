import { PACKED_WIDTH } from '@diarist/core';
import { borrowWorkspace, take } from './kernel.js';
import type { Rows } from './rows.js';

// The level at a time is how many rows of `plus` cover it, less how many of `minus` do.

const NO_ROWS: Rows = new Float64Array(0);
const NO_LIMIT = 2 ** 30;

/** The level's integral where it is above zero and where it is below, and the total length of `plus`. */
export function areas(plus: Rows, minus: Rows): { above: number; below: number; total: number } {
  return sweep(plus, minus);
}

/** The stretches in which the level is constant and not zero, sorted, each with the level as its label. */
export function levels(plus: Rows, minus: Rows): Rows {
  return sweep(plus, minus, [-NO_LIMIT, NO_LIMIT]).stretches;
}

/** The times at which the level is at least `least`, as sorted, separate rows. */
export function atLeast(least: number, plus: Rows, minus = NO_ROWS): Rows {
  return sweep(plus, minus, [least, least]).stretches;
}

function sweep(plus: Rows, minus: Rows, range?: readonly [number, number]) {
  const count = (plus.length + minus.length) / PACKED_WIDTH;
  const { kernel, rows, ups, downs, sums, out } = borrowWorkspace({
    rows: [Float64Array, Math.max(plus.length, minus.length)],
    ups: [Float64Array, count],
    downs: [Float64Array, count],
    sums: [Float64Array, 2],
    out: [Float64Array, range ? 2 * count * PACKED_WIDTH : 0],
  });
  rows.set(plus);
  const total = kernel.splitEnds(rows.byteOffset, plus.byteLength, ups.byteOffset, downs.byteOffset);
  const after = plus.byteLength / PACKED_WIDTH;
  rows.set(minus);
  kernel.splitEnds(rows.byteOffset, minus.byteLength, downs.byteOffset + after, ups.byteOffset + after);
  const [least, most] = range ?? [0, 0];
  const size = kernel.sweep(
    ups.sort().byteOffset,
    downs.sort().byteOffset,
    count,
    sums.byteOffset,
    least,
    most,
    range ? out.byteOffset : 0,
  );
  return { above: sums[0], below: sums[1], total, stretches: take(out, size) };
}
