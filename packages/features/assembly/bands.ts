import { sumLanes } from '@diarist/core/assembly/lanes';

/**
 * Weighs the bins of each frame into bands, for `frames` frames rounded up to a multiple of four. `spans` holds each
 * band's first bin and its number of weights, a multiple of four; `weights` holds them all, band after band. Each row
 * of the output is the bands, and then the lowest `kept` bins as they are.
 */
export function applyBands(
  power: usize,
  bins: i32,
  frames: i32,
  spans: usize,
  weights: usize,
  bands: i32,
  kept: i32,
  out: usize,
): void {
  const row = bins << 2;
  const outRow = (bands + kept) << 2;
  for (let frame = 0; frame < frames; frame++) {
    for (let at = 0; at < kept << 2; at += 16)
      v128.store(out + frame * outRow + (bands << 2) + at, v128.load(power + frame * row + at));
  }
  for (let frame = 0; frame < frames; frame += 4) {
    let weight = weights;
    for (let band = 0; band < bands; band++) {
      let at = power + frame * row + (load<i32>(spans + (band << 3)) << 2);
      let a = f32x4.splat(0);
      let b = a, c = a, d = a; // prettier-ignore
      for (const end = weight + (load<i32>(spans + (band << 3), 4) << 2); weight < end; weight += 16, at += 16) {
        const w = v128.load(weight);
        a = f32x4.add(a, f32x4.mul(w, v128.load(at)));
        b = f32x4.add(b, f32x4.mul(w, v128.load(at + row)));
        c = f32x4.add(c, f32x4.mul(w, v128.load(at + 2 * row)));
        d = f32x4.add(d, f32x4.mul(w, v128.load(at + 3 * row)));
      }
      const to = out + frame * outRow + (band << 2);
      store<f32>(to, inline.always(sumLanes(a)));
      store<f32>(to + outRow, inline.always(sumLanes(b)));
      store<f32>(to + 2 * outRow, inline.always(sumLanes(c)));
      store<f32>(to + 3 * outRow, inline.always(sumLanes(d)));
    }
  }
}

/** Replaces each value by the natural logarithm of itself plus its floor. The sums must be normal positive floats. */
export function logAbove(values: usize, floors: usize, count: i32): void {
  const one = f32x4.splat(1);
  for (let at = 0; at < count << 2; at += 16) {
    const bits = f32x4.add(v128.load(values + at), v128.load(floors + at));
    // x = m 2^e with m between sqrt(1/2) and sqrt(2), and ln m = 2 atanh((m - 1) / (m + 1)) as a series.
    const e = i32x4.shr_s(i32x4.sub(bits, i32x4.splat(0x3f3504f3)), 23);
    const m = i32x4.sub(bits, i32x4.shl(e, 23));
    const s = f32x4.div(f32x4.sub(m, one), f32x4.add(m, one));
    const z = f32x4.mul(s, s);
    let series = f32x4.add(f32x4.mul(z, f32x4.splat(2.0 / 7)), f32x4.splat(2.0 / 5));
    series = f32x4.add(f32x4.mul(z, series), f32x4.splat(2.0 / 3));
    series = f32x4.add(f32x4.mul(z, series), f32x4.splat(2));
    v128.store(
      values + at,
      f32x4.add(f32x4.mul(s, series), f32x4.mul(f32x4.convert_i32x4_s(e), f32x4.splat(Mathf.LN2))),
    );
  }
}
