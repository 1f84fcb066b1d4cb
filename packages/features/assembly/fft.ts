// Four frames are transformed at once, one in each lane, so every butterfly is plain vector arithmetic.
// A complex value is 32 bytes: four real parts, then four imaginary parts.
import { sumLanes } from '@diarist/core/assembly/lanes';

/**
 * Writes the power spectra of `frames` frames, rounded up to a multiple of four, as rows of `size / 2 + 1` floats.
 * `window` has `size` floats, of which the first `length` are used; `length` is a multiple of four, and `size` of eight.
 * `ones` has `length` ones. * `turns` holds cos and -sin of 2 pi k / size for k below size. `work` has room for `8 * size` floats.
 */
export function powerSpectra(
  samples: usize,
  hop: i32,
  frames: i32,
  window: usize,
  length: i32,
  size: i32,
  removeDc: bool,
  preemphasis: f32,
  ones: usize,
  turns: usize,
  work: usize,
  power: usize,
): void {
  const half = size >> 1;
  for (let frame = 0; frame < frames; frame += 4) {
    const first = samples + ((frame * hop) << 2);
    const mean = removeDc ? means(first, hop << 2, length, work) : f32x4.splat(0);
    gather(first, hop << 2, mean, preemphasis ? ones : window, length, work);
    if (preemphasis) emphasize(work, length, preemphasis, window);
    if (length < size) memory.fill(work + (length << 4), 0, (size - length) << 4);
    // The real samples are read as half as many complex ones. Stockham's passes alternate between two buffers.
    let from = work;
    let to = work + (size << 4);
    for (let n = half, stride = 1; n > 1;) {
      let radix = n & 3 ? 2 : 4;
      while (n % radix) radix++;
      if (radix == 4) radix4(from, to, n, stride, turns);
      else if (n == 2) radix2(from, to, stride);
      else anyRadix(from, to, n, stride, radix, turns);
      n /= radix;
      stride *= radix;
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

/** Subtracts a share of the sample before, and then applies the window. The first sample stands for the one before it. */
function emphasize(work: usize, length: i32, share: f32, window: usize): void {
  let before = v128.load(work);
  for (const end = window + (length << 2); window < end; window += 4, work += 16) {
    const x = v128.load(work);
    v128.store(work, f32x4.mul(f32x4.sub(x, f32x4.mul(before, f32x4.splat(share))), v128.load32_splat(window)));
    before = x;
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

/** A pass whose butterflies are plain sums, for the factors of a size that is not a power of two. */
function anyRadix(from: usize, to: usize, n: i32, stride: i32, radix: i32, turns: usize): void {
  const step = stride << 5;
  const parts = n / radix;
  for (let p = 0; p < parts; p++) {
    for (let k = 0; k < radix; k++) {
      for (let at = 0; at < step; at += 32) {
        let re = f32x4.splat(0);
        let im = re;
        for (let j = 0, x = from + p * step + at, phase = 0; j < radix; j++, x += parts * step) {
          const turn = turns + ((phase * parts * stride) << 4);
          const cos = v128.load32_splat(turn);
          const sin = v128.load32_splat(turn, 4);
          re = f32x4.add(re, f32x4.sub(f32x4.mul(v128.load(x), cos), f32x4.mul(v128.load(x, 16), sin)));
          im = f32x4.add(im, f32x4.add(f32x4.mul(v128.load(x), sin), f32x4.mul(v128.load(x, 16), cos)));
          phase += phase + k < radix ? k : k - radix;
        }
        inline.always(storeTurned(to + (radix * p + k) * step + at, re, im, turns + ((k * p * stride) << 4)));
      }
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
    const high = from + (select<i32>(half - k, 0, k) << 5);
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
