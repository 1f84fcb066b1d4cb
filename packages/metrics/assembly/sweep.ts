import { endOf, startOf } from './rows';

/** Writes the rows' starts and ends to two arrays, and returns the rows' total length. */
export function splitEnds(rows: usize, size: i32, starts: usize, ends: usize): f64 {
  let total: f64 = 0;
  for (let row = rows; row < rows + size; row += 32, starts += 8, ends += 8) {
    store<f64>(starts, startOf(row));
    store<f64>(ends, endOf(row));
    total += endOf(row) - startOf(row);
  }
  return total;
}

/**
 * Follows a level that rises at each of `count` sorted times and falls at as many others. Writes to `areas` its integral
 * above zero and below. With an `out`, writes a row for each longest stretch in which the level, held to at most `most`,
 * is constant and at least `least`; the row's label is that level.
 */
export function sweep(ups: usize, downs: usize, count: i32, areas: usize, least: i32, most: i32, out: usize): i32 {
  let above: f64 = 0;
  let below: f64 = 0;
  let last: f64 = 0;
  let to = out;
  for (let up = 0, down = 0; up + down < 2 * count;) {
    const rise = up < count ? load<f64>(ups + (up << 3)) : Infinity;
    const fall = down < count ? load<f64>(downs + (down << 3)) : Infinity;
    const time = min(rise, fall);
    if (up != down && time > last) {
      above += f64(max(0, up - down)) * (time - last);
      below += f64(max(0, down - up)) * (time - last);
      if (out && up - down >= least) {
        const level = f64(min(up - down, most));
        if (to == out || endOf(to - 32) != last || load<f64>(to - 16) != level) {
          store<f64>(to, last);
          store<f64>(to, level, 16);
          to += 32;
        }
        store<f64>(to - 24, time);
      }
    }
    if (rise < fall || down == count) up++;
    else down++;
    last = time;
  }
  v128.store(areas, f64x2(above, below));
  return i32(to - out);
}
