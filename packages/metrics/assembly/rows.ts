// A row is a packed segment of 32 bytes: its start, its end and its label as doubles, and one more that is not used.
// Sizes are in bytes. A function that writes rows returns their size.

export function startOf(row: usize): f64 {
  return load<f64>(row);
}

export function endOf(row: usize): f64 {
  return load<f64>(row, 8);
}

export function labelOf(row: usize): i32 {
  return i32(load<f64>(row, 16));
}

function copyRow(from: usize, to: usize): void {
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
}

function roundTimes(times: v128, scale: f64): v128 {
  return f64x2.div(f64x2.nearest(f64x2.mul(times, f64x2.splat(scale))), f64x2.splat(scale));
}

/** Rounds times to multiples of `1 / scale`, unless that is 0. Returns the offset of a row that is no segment, or -1. */
export function snap(rows: usize, size: i32, scale: f64): i32 {
  for (let at = 0; at < size; at += 32) {
    const row = rows + at;
    if (scale > 0) v128.store(row, roundTimes(v128.load(row), scale));
    if (!(endOf(row) >= startOf(row) && endOf(row) - startOf(row) < Infinity)) return at;
  }
  return -1;
}

function runEnd(row: usize, end: usize): usize {
  if (row < end) for (row += 32; row < end && startOf(row) >= startOf(row - 32);) row += 32;
  return row;
}

/** Sorts rows by start, by merging the runs that are sorted already. `spare` is as large as the rows. */
export function sortRows(rows: usize, size: i32, spare: usize): void {
  const end = rows + size;
  while (runEnd(rows, end) < end) {
    for (let left = rows, to = spare; left < end;) {
      const middle = runEnd(left, end);
      const stop = runEnd(middle, end);
      for (let right = middle; left < middle || right < stop; to += 32) {
        const takeLeft = right == stop || (left < middle && startOf(left) <= startOf(right));
        copyRow(takeLeft ? left : right, to);
        if (takeLeft) left += 32;
        else right += 32;
      }
      left = stop;
    }
    memory.copy(rows, spare, size);
  }
}

/** Merges each label's sorted rows in place, and drops empty ones. `latest` has a zeroed integer for each label. */
export function mergeOwn(rows: usize, size: i32, touching: bool, latest: usize): i32 {
  let to = rows;
  for (let row = rows; row < rows + size; row += 32) {
    if (endOf(row) == startOf(row)) continue;
    const place = latest + (labelOf(row) << 2);
    const last = load<usize>(place);
    if (last && (startOf(row) < endOf(last) || (touching && startOf(row) == endOf(last)))) {
      store<f64>(last, max(endOf(last), endOf(row)), 8);
      continue;
    }
    copyRow(row, to);
    store<usize>(place, to);
    to += 32;
  }
  return i32(to - rows);
}

/** The parts of sorted rows inside a region of sorted, separate rows. With no `out`, it only measures them. */
export function crop(rows: usize, size: i32, region: usize, regionSize: i32, out: usize): i32 {
  const regionEnd = region + regionSize;
  let written = 0;
  for (let row = rows; row < rows + size; row += 32) {
    while (region < regionEnd && endOf(region) <= startOf(row)) region += 32;
    for (let part = region; part < regionEnd && startOf(part) < endOf(row); part += 32) {
      const start = max(startOf(row), startOf(part));
      const end = min(endOf(row), endOf(part));
      if (end <= start) continue;
      if (out) {
        copyRow(row, out + written);
        v128.store(out + written, f64x2(start, end));
      }
      written += 32;
      if (written < 0) return i32.MAX_VALUE;
    }
  }
  return written;
}

/** A row around both ends of each row that is empty, or else of each that is not. */
export function collars(rows: usize, size: i32, collar: f64, empty: bool, out: usize): i32 {
  const reach = f64x2(-collar, collar);
  let to = out;
  for (let row = rows; row < rows + size; row += 32) {
    if ((endOf(row) == startOf(row)) != empty) continue;
    // Rounding lets two collars that should meet do so, with no sliver of scored time between them.
    v128.store(to, roundTimes(f64x2.add(f64x2.splat(startOf(row)), reach), 1e9));
    v128.store(to, roundTimes(f64x2.add(f64x2.splat(endOf(row)), reach), 1e9), 32);
    to += 64;
  }
  return i32(to - out);
}

/** Widens the row `out` to hold the rows: all of them, or those that are not empty. */
export function extent(rows: usize, size: i32, withEmpty: bool, out: usize): void {
  for (let row = rows; row < rows + size; row += 32) {
    if (withEmpty || endOf(row) > startOf(row))
      v128.store(out, f64x2(min(startOf(out), startOf(row)), max(endOf(out), endOf(row))));
  }
}
