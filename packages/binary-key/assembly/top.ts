/** How many of the values are greater than x. `bytes` is a multiple of 16. */
function countAbove(values: usize, bytes: i32, x: v128): i32 {
  let count = i32x4.splat(0);
  for (let at = 0; at < bytes; at += 16) count = i32x4.sub(count, f32x4.gt(v128.load(values + at), x));
  count = i32x4.add(count, v128.shuffle<i32>(count, count, 2, 3, 0, 1));
  return i32x4.extract_lane(count, 0) + i32x4.extract_lane(count, 1);
}

/** The `k`-th greatest of the values, whose number is a multiple of 16. */
function kthGreatest(values: usize, count: i32, k: i32): v128 {
  const limit = i32x4.splat(k);
  const none = f32x4.splat(Infinity);
  let least = none;
  for (let at = values, end = values + (count << 2); at < end; at += 64) {
    const a = v128.load(at), b = v128.load(at, 16), c = v128.load(at, 32), d = v128.load(at, 48); // prettier-ignore
    let aboveA = i32x4.splat(0);
    let aboveB = aboveA, aboveC = aboveA, aboveD = aboveA; // prettier-ignore
    for (let other = values; other < end; other += 4) {
      const x = v128.load32_splat(other);
      aboveA = i32x4.sub(aboveA, f32x4.gt(x, a));
      aboveB = i32x4.sub(aboveB, f32x4.gt(x, b));
      aboveC = i32x4.sub(aboveC, f32x4.gt(x, c));
      aboveD = i32x4.sub(aboveD, f32x4.gt(x, d));
    }
    least = f32x4.pmin(least, v128.bitselect(a, none, i32x4.lt_s(aboveA, limit)));
    least = f32x4.pmin(least, v128.bitselect(b, none, i32x4.lt_s(aboveB, limit)));
    least = f32x4.pmin(least, v128.bitselect(c, none, i32x4.lt_s(aboveC, limit)));
    least = f32x4.pmin(least, v128.bitselect(d, none, i32x4.lt_s(aboveD, limit)));
  }
  least = f32x4.pmin(least, v128.shuffle<f32>(least, least, 2, 3, 0, 1));
  return f32x4.pmin(least, v128.shuffle<f32>(least, least, 1, 0, 3, 2));
}

/** One bit for each of 16 values that is at least the bound. */
function reaching(at: usize, bound: v128): u64 {
  const low = i16x8.narrow_i32x4_s(f32x4.ge(v128.load(at), bound), f32x4.ge(v128.load(at, 16), bound));
  const high = i16x8.narrow_i32x4_s(f32x4.ge(v128.load(at, 32), bound), f32x4.ge(v128.load(at, 48), bound));
  return u64(i8x16.bitmask(i8x16.narrow_i16x8_s(low, high)));
}

/**
 * Adds `bias` to each row, and writes the 16-bit indices of its `k` greatest values in index order; ties go to the lower
 * index. `width` is a multiple of 64, and `work` has room for `3 * width + 4` floats.
 *
 * The k-th greatest of some groups' maxima is a bound that few values reach, so only those few are ranked.
 */
export function topOfRows(
  rows: usize,
  stride: i32,
  count: i32,
  width: i32,
  bias: usize,
  k: i32,
  work: usize,
  out: usize,
): void {
  const bytes = width << 2;
  const groups = min(width, (2 * k + 15) & ~15);
  const values = work + bytes;
  const indices = values + bytes + 16;
  for (let r = 0; r < count; r++, out += k << 1) {
    const row = rows + ((r * stride) << 2);
    for (let group = 0; group < groups << 2; group += 32) {
      let first = f32x4.splat(-Infinity);
      let second = first;
      for (let at = group; at < bytes; at += groups << 2) {
        const a = f32x4.add(v128.load(row + at), v128.load(bias + at));
        const b = f32x4.add(v128.load(row + at, 16), v128.load(bias + at, 16));
        v128.store(row + at, a);
        v128.store(row + at, b, 16);
        first = f32x4.pmax(first, a);
        second = f32x4.pmax(second, b);
      }
      v128.store(work + group, first);
      v128.store(work + group, second, 16);
    }
    const bound = kthGreatest(work, groups, k);

    let found = 0;
    for (let first = 0; first < width; first += 64) {
      const at = row + (first << 2);
      let bits = inline.always(reaching(at, bound)) | (inline.always(reaching(at + 64, bound)) << 16);
      bits |= (inline.always(reaching(at + 128, bound)) << 32) | (inline.always(reaching(at + 192, bound)) << 48);
      for (; bits; bits &= bits - 1, found++) {
        const index = first + i32(ctz(bits));
        store<f32>(values + (found << 2), load<f32>(row + (index << 2)));
        store<i32>(indices + (found << 2), index);
      }
    }
    keepGreatest(values, indices, found, k, out);
  }
}

function keepGreatest(values: usize, indices: usize, found: i32, k: i32, out: usize): void {
  const padded = (found + 15) & ~15;
  for (let i = found; i < padded; i += 4) v128.store(values + (i << 2), f32x4.splat(-Infinity));
  const cut = kthGreatest(values, padded, k);
  const least = f32x4.extract_lane(cut, 0);
  let ties = k - countAbove(values, padded << 2, cut);
  for (let i = 0, kept = 0; i < found && kept < k; i++) {
    const value = load<f32>(values + (i << 2));
    const tie = i32(value == least) & i32(ties > 0);
    store<u16>(out + (kept << 1), load<i32>(indices + (i << 2)));
    kept += i32(value > least) | tie;
    ties -= tie;
  }
}
