import { maxLanes } from '@diarist/core/assembly/lanes';

/**
 * One step of farthest-first selection. `columns` holds vectors as `width` rows of `count` floats, a multiple of 16.
 * Raises each vector's `closeness` to its product with `query`, and returns the least close.
 */
export function fartherFirst(columns: usize, width: i32, count: i32, query: usize, closeness: usize): i32 {
  const row = count << 2;
  let least = f32x4.splat(Infinity);
  for (let at = 0; at < row; at += 64) {
    let a = f32x4.splat(0);
    let b = a, c = a, d = a; // prettier-ignore
    for (let from = columns, term = query, end = columns + width * row; from < end; from += row, term += 4) {
      const x = v128.load32_splat(term);
      a = f32x4.add(a, f32x4.mul(x, v128.load(from + at)));
      b = f32x4.add(b, f32x4.mul(x, v128.load(from + at, 16)));
      c = f32x4.add(c, f32x4.mul(x, v128.load(from + at, 32)));
      d = f32x4.add(d, f32x4.mul(x, v128.load(from + at, 48)));
    }
    const to = closeness + at;
    least = f32x4.pmin(least, f32x4.pmin(inline.always(raise(to, a)), inline.always(raise(to + 16, b))));
    least = f32x4.pmin(least, f32x4.pmin(inline.always(raise(to + 32, c)), inline.always(raise(to + 48, d))));
  }
  const target = -maxLanes(f32x4.neg(least));
  let next = 0;
  while (next < count - 1 && load<f32>(closeness + (next << 2)) != target) next++;
  return next;
}

function raise(at: usize, value: v128): v128 {
  const raised = f32x4.pmax(v128.load(at), value);
  v128.store(at, raised);
  return raised;
}
