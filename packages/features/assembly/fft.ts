// Four frames are transformed at once, one in each lane, so every butterfly is plain vector arithmetic.
// A complex value is 32 bytes: four real parts, then four imaginary parts.

/**
 * Writes the power spectra of `frames` frames, rounded up to a multiple of four, as rows of `size / 2 + 1` floats.
 * `window` has `size` floats, of which the first `length` are used; `length` and `size` are multiples of four.
 * `turns` holds cos and -sin of 2 pi k / size for k below size. `work` has room for `8 * size` floats.
 */
export function powerSpectra(
  samples: usize,
  hop: i32,
  frames: i32,
  window: usize,
  length: i32,
  size: i32,
  removeDc: bool,
  turns: usize,
  work: usize,
  power: usize,
): void {
  const half = size >> 1;
  for (let frame = 0; frame < frames; frame += 4) {
    gather(samples + ((frame * hop) << 2), hop << 2, length, work);
    applyWindow(work, window, length, size, removeDc);
    // The real samples are read as half as many complex ones. Stockham's passes alternate between two buffers.
    let from = work;
    let to = work + (size << 4);
    for (let n = half, stride = 1; n > 1; n >>= 2, stride <<= 2) {
      if (n == 2) radix2(from, to, stride);
      else radix4(from, to, n, stride, turns);
      const swap = from;
      from = to;
      to = swap;
    }
    untangle(from, to, half, turns);
    scatter(to, half, power + ((frame * (half + 1)) << 2));
  }
}

/** Transposes four vectors. */
function turn(from: usize, fromStep: i32, to: usize, toStep: i32): void {
  const a = v128.load(from);
  const b = v128.load(from + fromStep);
  const c = v128.load(from + 2 * fromStep);
  const d = v128.load(from + 3 * fromStep);
  const lowAB = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lowCD = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const highAB = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const highCD = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(lowAB, lowCD, 0, 2));
  v128.store(to + toStep, v128.shuffle<f64>(lowAB, lowCD, 1, 3));
  v128.store(to + 2 * toStep, v128.shuffle<f64>(highAB, highCD, 0, 2));
  v128.store(to + 3 * toStep, v128.shuffle<f64>(highAB, highCD, 1, 3));
}

function gather(samples: usize, hopBytes: i32, length: i32, work: usize): void {
  for (let i = 0; i < length; i += 4) inline.always(turn(samples + (i << 2), hopBytes, work + (i << 4), 16));
}

function applyWindow(work: usize, window: usize, length: i32, size: i32, removeDc: bool): void {
  let mean = f32x4.splat(0);
  if (removeDc) {
    // Summing differences from one sample makes a constant signal exactly zero.
    const base = v128.load(work);
    for (let at = work, end = work + (length << 4); at < end; at += 64) {
      const first = f32x4.add(f32x4.sub(v128.load(at), base), f32x4.sub(v128.load(at, 16), base));
      const second = f32x4.add(f32x4.sub(v128.load(at, 32), base), f32x4.sub(v128.load(at, 48), base));
      mean = f32x4.add(mean, f32x4.add(first, second));
    }
    mean = f32x4.add(base, f32x4.div(mean, f32x4.splat(f32(length))));
  }
  for (let i = 0; i < length; i++) {
    const at = work + (i << 4);
    v128.store(at, f32x4.mul(f32x4.sub(v128.load(at), mean), v128.load32_splat(window + (i << 2))));
  }
  if (length < size) memory.fill(work + (length << 4), 0, (size - length) << 4);
}

function storeTurned(to: usize, re: v128, im: v128, turn: usize): void {
  const cos = v128.load32_splat(turn);
  const sin = v128.load32_splat(turn, 4);
  v128.store(to, f32x4.sub(f32x4.mul(re, cos), f32x4.mul(im, sin)));
  v128.store(to, f32x4.add(f32x4.mul(re, sin), f32x4.mul(im, cos)), 16);
}

function radix4(from: usize, to: usize, n: i32, stride: i32, turns: usize): void {
  const step = stride << 5;
  const quarter = (n >> 2) * step;
  for (let p = 0; p < n >> 2; p++) {
    const angle = (p * stride) << 4;
    let x = from + p * step;
    let y = to + 4 * p * step;
    for (const end = x + step; x < end; x += 32, y += 32) {
      const b = x + quarter;
      const c = b + quarter;
      const d = c + quarter;
      const sumRe = f32x4.add(v128.load(x), v128.load(c));
      const difRe = f32x4.sub(v128.load(x), v128.load(c));
      const sumIm = f32x4.add(v128.load(x, 16), v128.load(c, 16));
      const difIm = f32x4.sub(v128.load(x, 16), v128.load(c, 16));
      const oddSumRe = f32x4.add(v128.load(b), v128.load(d));
      const oddDifRe = f32x4.sub(v128.load(b), v128.load(d));
      const oddSumIm = f32x4.add(v128.load(b, 16), v128.load(d, 16));
      const oddDifIm = f32x4.sub(v128.load(b, 16), v128.load(d, 16));
      v128.store(y, f32x4.add(sumRe, oddSumRe));
      v128.store(y, f32x4.add(sumIm, oddSumIm), 16);
      inline.always(storeTurned(y + step, f32x4.add(difRe, oddDifIm), f32x4.sub(difIm, oddDifRe), turns + angle));
      inline.always(storeTurned(y + 2 * step, f32x4.sub(sumRe, oddSumRe), f32x4.sub(sumIm, oddSumIm), turns + 2 * angle));
      inline.always(storeTurned(y + 3 * step, f32x4.sub(difRe, oddDifIm), f32x4.add(difIm, oddDifRe), turns + 3 * angle));
    }
  }
}

function radix2(from: usize, to: usize, stride: i32): void {
  const step = stride << 5;
  for (let at = 0; at < step; at += 16) {
    v128.store(to + at, f32x4.add(v128.load(from + at), v128.load(from + at + step)));
    v128.store(to + at + step, f32x4.sub(v128.load(from + at), v128.load(from + at + step)));
  }
}

function quarterSquare(re: v128, im: v128): v128 {
  return f32x4.mul(f32x4.add(f32x4.mul(re, re), f32x4.mul(im, im)), f32x4.splat(0.25));
}

/** From the transform of the even and odd samples as one complex signal, to the power of the real signal's bins. */
function untangle(from: usize, to: usize, half: i32, turns: usize): void {
  for (let k = 0; k <= half >> 1; k++) {
    const low = from + (k << 5);
    const high = from + (((half - k) & (half - 1)) << 5);
    const evenRe = f32x4.add(v128.load(low), v128.load(high));
    const evenIm = f32x4.sub(v128.load(low, 16), v128.load(high, 16));
    const oddRe = f32x4.add(v128.load(low, 16), v128.load(high, 16));
    const oddIm = f32x4.sub(v128.load(high), v128.load(low));
    const cos = v128.load32_splat(turns + (k << 3));
    const sin = v128.load32_splat(turns + (k << 3), 4);
    const re = f32x4.sub(f32x4.mul(oddRe, cos), f32x4.mul(oddIm, sin));
    const im = f32x4.add(f32x4.mul(oddRe, sin), f32x4.mul(oddIm, cos));
    v128.store(to + (k << 4), inline.always(quarterSquare(f32x4.add(evenRe, re), f32x4.add(evenIm, im))));
    v128.store(to + ((half - k) << 4), inline.always(quarterSquare(f32x4.sub(evenRe, re), f32x4.sub(evenIm, im))));
  }
}

function scatter(from: usize, half: i32, power: usize): void {
  const rowBytes = (half + 1) << 2;
  for (let k = 0; k < half; k += 4) inline.always(turn(from + (k << 4), 16, power + (k << 2), rowBytes));
  for (let lane = 0; lane < 4; lane++) {
    store<f32>(power + lane * rowBytes + (half << 2), load<f32>(from + (half << 4) + (lane << 2)));
  }
}
