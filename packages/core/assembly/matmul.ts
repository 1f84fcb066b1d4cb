/**
 * C = A B for floats, in tiles of 4 rows by 8 columns: it reads and writes up to the next multiples of those.
 * Strides are in floats. A has one for each axis, so its rows may overlap and it may be a transpose.
 */
export function matmul(
  a: usize,
  aRowStride: i32,
  aStride: i32,
  b: usize,
  bRowStride: i32,
  c: usize,
  cRowStride: i32,
  rows: i32,
  depth: i32,
  columns: i32,
): void {
  const aRow = aRowStride << 2;
  const aStep = aStride << 2;
  const bRow = bRowStride << 2;
  const cRow = cRowStride << 2;
  for (let i = 0; i < rows; i += 4) {
    for (let j = 0; j < columns; j += 8) {
      let c00 = f32x4.splat(0);
      let c01 = c00, c10 = c00, c11 = c00, c20 = c00, c21 = c00, c30 = c00, c31 = c00; // prettier-ignore
      let from = a + i * aRow;
      let panel = b + (j << 2);
      for (let k = depth; k > 0; k--) {
        const b0 = v128.load(panel);
        const b1 = v128.load(panel, 16);
        let x = v128.load32_splat(from);
        c00 = f32x4.add(c00, f32x4.mul(x, b0));
        c01 = f32x4.add(c01, f32x4.mul(x, b1));
        x = v128.load32_splat(from + aRow);
        c10 = f32x4.add(c10, f32x4.mul(x, b0));
        c11 = f32x4.add(c11, f32x4.mul(x, b1));
        x = v128.load32_splat(from + 2 * aRow);
        c20 = f32x4.add(c20, f32x4.mul(x, b0));
        c21 = f32x4.add(c21, f32x4.mul(x, b1));
        x = v128.load32_splat(from + 3 * aRow);
        c30 = f32x4.add(c30, f32x4.mul(x, b0));
        c31 = f32x4.add(c31, f32x4.mul(x, b1));
        from += aStep;
        panel += bRow;
      }
      const to = c + i * cRow + (j << 2);
      storePair(to, c00, c01);
      storePair(to + cRow, c10, c11);
      storePair(to + 2 * cRow, c20, c21);
      storePair(to + 3 * cRow, c30, c31);
    }
  }
}

function storePair(to: usize, first: v128, second: v128): void {
  v128.store(to, first);
  v128.store(to, second, 16);
}
