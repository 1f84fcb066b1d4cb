import { endOf, labelOf, startOf } from './rows';

/**
 * For each inner row that starts inside an outer one, adds the time that they share to their labels' cell. Both are
 * sorted. `ties` says whether starting together counts. The strides are in cells.
 */
export function addStartsInside(
  cells: usize,
  outer: usize,
  outerSize: i32,
  outerStride: i32,
  inner: usize,
  innerSize: i32,
  innerStride: i32,
  ties: bool,
): void {
  const innerEnd = inner + innerSize;
  for (let row = outer; row < outer + outerSize; row += 32) {
    const start = startOf(row);
    const end = endOf(row);
    while (inner < innerEnd && (startOf(inner) < start || (!ties && startOf(inner) == start))) inner += 32;
    for (let other = inner; other < innerEnd && startOf(other) < end; other += 32) {
      const cell = cells + ((labelOf(row) * outerStride + labelOf(other) * innerStride) << 3);
      store<f64>(cell, load<f64>(cell) + min(end, endOf(other)) - startOf(other));
    }
  }
}
