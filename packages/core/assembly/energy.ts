import { sumLanes } from './lanes';

/** The sum of the squares of `count` floats. */
export function energy(from: usize, count: i32): f32 {
  const end = from + (count << 2);
  let even = f32x4.splat(0);
  let odd = even;
  for (; from + 32 <= end; from += 32) {
    even = f32x4.add(even, f32x4.mul(v128.load(from), v128.load(from)));
    odd = f32x4.add(odd, f32x4.mul(v128.load(from, 16), v128.load(from, 16)));
  }
  let sum = sumLanes(f32x4.add(even, odd));
  for (; from < end; from += 4) sum += load<f32>(from) * load<f32>(from);
  return sum;
}
