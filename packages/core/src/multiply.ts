import { wasm } from './generated/wasm.js';
import { defineKernel, roundUp } from './kernel.js';
import { copyRows, tile, type Tensor } from './tensor.js';

/** The export of a kernel that includes `assembly/matmul.ts`, which describes the arguments. */
export interface MatmulKernel {
  /** Multiplies two matrices in the kernel's memory. */
  matmul(
    a: number,
    aRowStride: number,
    aStride: number,
    b: number,
    bRowStride: number,
    c: number,
    cRowStride: number,
    rows: number,
    depth: number,
    columns: number,
  ): void;
}

/** Rows are taken this many at a time, so that they stay in the processor's cache. */
const CHUNK = 128;

const { borrow } = defineKernel<MatmulKernel & { subtract(values: number, others: number, count: number): void }>(wasm);

/** How to multiply. */
export interface MultiplyOptions {
  /** Where to write the product. It may be `a.data`, if `b` is no wider than `a`. */
  readonly into?: Float32Array;
  /** Subtracted from each row of `a` first. */
  readonly centre?: ArrayLike<number>;
}

/** The matrix product. */
export function multiply(a: Tensor, b: Tensor, { into, centre }: MultiplyOptions = {}): Tensor {
  const [rows, depth] = a.shape;
  const columns = b.shape[1];
  const stride = roundUp(columns, 8);
  const size = Math.min(CHUNK, roundUp(rows, 4));
  const { kernel, left, centres, right, product } = borrow({
    left: [Float32Array, size * depth],
    centres: [Float32Array, centre ? size * depth : 0],
    right: [Float32Array, depth * stride],
    product: [Float32Array, size * stride],
  });
  const data = into?.subarray(0, rows * columns) ?? new Float32Array(rows * columns);
  copyRows(b.data, columns, right, stride, depth);
  if (centre) tile(centre, centres);
  for (let first = 0; first < rows; first += size) {
    const count = Math.min(size, rows - first);
    left.set(a.data.subarray(first * depth, (first + count) * depth));
    if (centre) kernel.subtract(left.byteOffset, centres.byteOffset, count * depth);
    kernel.matmul(
      left.byteOffset,
      depth,
      1,
      right.byteOffset,
      stride,
      product.byteOffset,
      stride,
      count,
      depth,
      columns,
    );
    copyRows(product, stride, data.subarray(first * columns), columns, count);
  }
  return { data, shape: [rows, columns] };
}

/** The sum of a matrix's rows, each times its weight if there are any. Chunks are added up in double precision. */
export function sumRows({ data, shape: [rows, width] }: Tensor, weights?: Float32Array): Float64Array {
  const stride = roundUp(width, 8);
  const { kernel, factors, chunk, product } = borrow({
    factors: [Float32Array, CHUNK],
    chunk: [Float32Array, CHUNK * width],
    product: [Float32Array, stride],
  });
  const sum = new Float64Array(width);
  factors.fill(1);
  for (let first = 0; first < rows; first += CHUNK) {
    const count = Math.min(CHUNK, rows - first);
    chunk.set(data.subarray(first * width, (first + count) * width));
    if (weights) factors.set(weights.subarray(first, first + count));
    kernel.matmul(factors.byteOffset, 0, 1, chunk.byteOffset, width, product.byteOffset, 0, 1, count, width);
    addInto(sum, 0, product, 0, width);
  }
  return sum;
}

/** A matrix's mean row, and its `[width, width]` scatter: the sum of each centred row's outer product with itself. */
export function moments(matrix: Tensor): { mean: Float64Array; scatter: Float64Array } {
  const [rows, width] = matrix.shape;
  const mean = sumRows(matrix).map((sum) => sum / (rows || 1));
  const stride = roundUp(width, 8);
  const size = Math.min(4 * CHUNK, rows);
  const { kernel, chunk, centres, product } = borrow({
    chunk: [Float32Array, size * width],
    centres: [Float32Array, size * width],
    product: [Float32Array, stride * stride],
  });
  tile(mean, centres);
  const scatter = new Float64Array(width * width);
  for (let first = 0; first < rows; first += size) {
    const count = Math.min(size, rows - first);
    chunk.set(matrix.data.subarray(first * width, (first + count) * width));
    kernel.subtract(chunk.byteOffset, centres.byteOffset, count * width);
    kernel.matmul(chunk.byteOffset, 1, width, chunk.byteOffset, width, product.byteOffset, stride, width, count, width);
    for (let i = 0; i < width; i++) addInto(scatter, i * width, product, i * stride, width);
  }
  return { mean, scatter };
}

function addInto(sums: Float64Array, to: number, values: Float32Array, from: number, count: number): void {
  for (let i = 0; i < count; i++) sums[to + i] += values[from + i];
}
