/** Converts little-endian samples of `size` bytes to floats from -1 to 1, four at a time. Single bytes are unsigned. */
export function toFloats(from: usize, size: i32, floating: bool, count: i32, to: usize): void {
  const end = to + (count << 2);
  if (floating && size == 4) memory.copy(to, from, count << 2);
  else if (floating) for (; to < end; to += 4, from += 8) store<f32>(to, f32(load<f64>(from)));
  else {
    // Each sample goes to the top of a 32-bit lane. An index of -1 gives a zero byte.
    let spread = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    if (size == 3) spread = i8x16(-1, 0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11);
    if (size == 2) spread = i8x16(-1, -1, 0, 1, -1, -1, 2, 3, -1, -1, 4, 5, -1, -1, 6, 7);
    if (size == 1) spread = i8x16(-1, -1, -1, 0, -1, -1, -1, 1, -1, -1, -1, 2, -1, -1, -1, 3);
    const sign = i32x4.splat(size == 1 ? i32.MIN_VALUE : 0);
    const scale = f32x4.splat(1.0 / 2147483648);
    for (; to < end; to += 16, from += size << 2) {
      v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(v128.xor(i8x16.swizzle(v128.load(from), spread), sign)), scale));
    }
  }
}

/** The mean of `channels` channels. Sample `i` of channel `c` is float `i * step + c * gap`. */
export function mixDown(from: usize, step: i32, gap: i32, channels: i32, frames: i32, to: usize): void {
  const scale = f32x4.splat(1 / f32(channels));
  const bytes = step << 2;
  for (const end = to + (frames << 2); to < end; to += 16, from += bytes << 2) {
    let sum = f32x4.splat(0);
    for (let c = 0, at = from; c < channels; c++, at += gap << 2) {
      let x = v128.load(at);
      if (step > 1) {
        x = v128.load32_lane(at + bytes, x, 1);
        x = v128.load32_lane(at + 2 * bytes, x, 2);
        x = v128.load32_lane(at + 3 * bytes, x, 3);
      }
      sum = f32x4.add(sum, x);
    }
    v128.store(to, f32x4.mul(sum, scale));
  }
}
