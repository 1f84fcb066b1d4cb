import { maxLanes, sumLanes } from '@diarist/core/assembly/lanes';

/** e^x for x up to 0, within 4e-6 of its value. It is 2^n times a polynomial, and never under 2^-60. */
function exponential(x: v128): v128 {
  const power = f32x4.pmax(f32x4.mul(x, f32x4.splat(Mathf.LOG2E)), f32x4.splat(-60));
  const whole = f32x4.nearest(power);
  const r = f32x4.mul(f32x4.sub(power, whole), f32x4.splat(Mathf.LN2));
  let sum = f32x4.add(f32x4.mul(r, f32x4.splat(1.0 / 120)), f32x4.splat(1.0 / 24));
  sum = f32x4.add(f32x4.mul(r, sum), f32x4.splat(1.0 / 6));
  sum = f32x4.add(f32x4.mul(r, sum), f32x4.splat(0.5));
  sum = f32x4.add(f32x4.mul(r, sum), f32x4.splat(1));
  sum = f32x4.add(f32x4.mul(r, sum), f32x4.splat(1));
  return i32x4.add(sum, i32x4.shl(i32x4.trunc_sat_f32x4_s(whole), 23));
}

/**
 * Turns `count` rows of `width` log-likelihoods, a multiple of four, into posteriors, and writes each row's total
 * log-likelihood to `totals`.
 */
export function posteriors(rows: usize, count: i32, width: i32, totals: usize): void {
  const bytes = width << 2;
  for (const last = totals + (count << 2); totals < last; totals += 4, rows += bytes) {
    let most = f32x4.splat(-Infinity);
    for (let at = 0; at < bytes; at += 16) most = f32x4.pmax(most, v128.load(rows + at));
    const top = inline.always(maxLanes(most));
    let sums = f32x4.splat(0);
    for (let at = 0; at < bytes; at += 16) {
      const share = inline.always(exponential(f32x4.sub(v128.load(rows + at), f32x4.splat(top))));
      v128.store(rows + at, share);
      sums = f32x4.add(sums, share);
    }
    const sum = inline.always(sumLanes(sums));
    for (let at = 0; at < bytes; at += 16) v128.store(rows + at, f32x4.mul(v128.load(rows + at), f32x4.splat(1 / sum)));
    // The sum is at least 1. With sum = m 2^e, ln m = 2 atanh((m - 1) / (m + 1)) as a series.
    const e = (reinterpret<i32>(sum) - 0x3f3504f3) >> 23;
    const m = reinterpret<f32>(reinterpret<i32>(sum) - (e << 23));
    const s = (m - 1) / (m + 1);
    store<f32>(totals, top + f32(e) * Mathf.LN2 + s * (2 + s * s * (f32(2.0 / 3) + s * s * f32(0.4))));
  }
}
