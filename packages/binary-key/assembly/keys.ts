function countAtLeast(row: usize, width: i32, bound: f32): i32 {
  const x = f32x4.splat(bound);
  let count = i32x4.splat(0);
  for (let at = 0; at < width << 2; at += 16) count = i32x4.sub(count, f32x4.ge(v128.load(row + at), x));
  count = i32x4.add(count, v128.shuffle<i32>(count, count, 2, 3, 0, 1));
  return i32x4.extract_lane(count, 0) + i32x4.extract_lane(count, 1);
}

/**
 * Turns rows of whole counts into keys of `words` 64-bit words, which must be zero on entry. The `bits` greatest counts
 * become 1, and so do those that tie with the last of them; a count of zero never does. `width` is a multiple of four.
 */
export function packKeys(counts: usize, rows: i32, width: i32, bits: i32, keys: usize, words: i32): void {
  for (let r = 0; r < rows; r++) {
    const row = counts + ((r * width) << 2);
    // The greatest bound that `bits` counts reach, found by doubling and then halving a step.
    let bound = 1;
    let step = 1;
    for (; step < 1 << 29 && countAtLeast(row, width, f32(bound + step)) >= bits; step <<= 1) bound += step;
    for (step >>= 1; step > 0; step >>= 1) if (countAtLeast(row, width, f32(bound + step)) >= bits) bound += step;

    for (let i = 0; i < width; i += 4) {
      const at = keys + ((r * words) << 3) + (i >> 3);
      const set = i32x4.bitmask(f32x4.ge(v128.load(row + (i << 2)), f32x4.splat(f32(bound))));
      store<u8>(at, load<u8>(at) | (set << (i & 4)));
    }
  }
}

/** For each pair of a left and a right key: the bits set in both, over the bits set in either. */
export function jaccard(left: usize, leftCount: i32, right: usize, rightCount: i32, words: i32, out: usize): void {
  const bytes = words << 3;
  for (let i = 0; i < leftCount; i++, left += bytes) {
    for (let j = 0, other = right; j < rightCount; j++, other += bytes, out += 4) {
      let both: u64 = 0;
      let either: u64 = 0;
      for (let at = 0; at < bytes; at += 8) {
        const a = load<u64>(left + at);
        const b = load<u64>(other + at);
        both += popcnt(a & b);
        either += popcnt(a | b);
      }
      store<f32>(out, f32(i32(both)) / f32(max(i32(either), 1)));
    }
  }
}
