// Four frames are transformed at once, one in each lane, so every butterfly is plain vector arithmetic.
// A complex value is 32 bytes: four real parts, then four imaginary parts.
import { sumLanes } from '@diarist/core/assembly/lanes';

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
    const first = samples + ((frame * hop) << 2);
    gather(first, hop << 2, removeDc ? means(first, hop << 2, length, work) : f32x4.splat(0), window, length, work);
    if (length < size) memory.fill(work + (length << 4), 0, (size - length) << 4);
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

/** Stores four vectors transposed. */
function turn(a: v128, b: v128, c: v128, d: v128, to: usize, toStep: i32): void {
  const lowAB = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const lowCD = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const highAB = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const highCD = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  v128.store(to, v128.shuffle<f64>(lowAB, lowCD, 0, 2));
  v128.store(to + toStep, v128.shuffle<f64>(lowAB, lowCD, 1, 3));
  v128.store(to + 2 * toStep, v128.shuffle<f64>(highAB, highCD, 0, 2));
  v128.store(to + 3 * toStep, v128.shuffle<f64>(highAB, highCD, 1, 3));
}

/** The means of four frames, one in each lane. Summing differences from one sample makes a constant's mean exact. */
function means(samples: usize, hop: i32, length: i32, work: usize): v128 {
  for (let lane = 0; lane < 4; lane++) store<f32>(work + (lane << 2), load<f32>(samples + lane * hop));
  const base = v128.load(work);
  const a = v128.load32_splat(work), b = v128.load32_splat(work, 4), c = v128.load32_splat(work, 8), d = v128.load32_splat(work, 12); // prettier-ignore
  let sumA = f32x4.splat(0);
  let sumB = sumA, sumC = sumA, sumD = sumA; // prettier-ignore
  for (let at = samples, end = samples + (length << 2); at < end; at += 16) {
    sumA = f32x4.add(sumA, f32x4.sub(v128.load(at), a));
    sumB = f32x4.add(sumB, f32x4.sub(v128.load(at + hop), b));
    sumC = f32x4.add(sumC, f32x4.sub(v128.load(at + 2 * hop), c));
    sumD = f32x4.add(sumD, f32x4.sub(v128.load(at + 3 * hop), d));
  }
  const sums = f32x4(sumLanes(sumA), sumLanes(sumB), sumLanes(sumC), sumLanes(sumD));
  return f32x4.add(base, f32x4.div(sums, f32x4.splat(f32(length))));
}

/** Puts four frames, less their means and under the window, into the lanes. `hop` is in bytes. */
function gather(samples: usize, hop: i32, mean: v128, window: usize, length: i32, work: usize): void {
  const meanA = v128.shuffle<f32>(mean, mean, 0, 0, 0, 0);
  const meanB = v128.shuffle<f32>(mean, mean, 1, 1, 1, 1);
  const meanC = v128.shuffle<f32>(mean, mean, 2, 2, 2, 2);
  const meanD = v128.shuffle<f32>(mean, mean, 3, 3, 3, 3);
  for (const end = samples + (length << 2); samples < end; samples += 16, window += 16, work += 64) {
    const w = v128.load(window);
    const a = f32x4.mul(f32x4.sub(v128.load(samples), meanA), w);
    const b = f32x4.mul(f32x4.sub(v128.load(samples + hop), meanB), w);
    const c = f32x4.mul(f32x4.sub(v128.load(samples + 2 * hop), meanC), w);
    const d = f32x4.mul(f32x4.sub(v128.load(samples + 3 * hop), meanD), w);
    inline.always(turn(a, b, c, d, work, 16));
  }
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
      inline.always(
        storeTurned(y + 2 * step, f32x4.sub(sumRe, oddSumRe), f32x4.sub(sumIm, oddSumIm), turns + 2 * angle),
      );
      inline.always(
        storeTurned(y + 3 * step, f32x4.sub(difRe, oddDifIm), f32x4.add(difIm, oddDifRe), turns + 3 * angle),
      );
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
  for (let k = 0, at = from; k < half; k += 4, at += 64) {
    inline.always(
      turn(v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48), power + (k << 2), rowBytes),
    );
  }
  for (let lane = 0; lane < 4; lane++) {
    store<f32>(power + lane * rowBytes + (half << 2), load<f32>(from + (half << 4) + (lane << 2)));
  }
}
