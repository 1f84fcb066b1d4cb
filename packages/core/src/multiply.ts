import { wasm } from './generated/wasm.js';
import { defineKernel, roundUp } from './kernel.js';
import { zeros, type Tensor } from './tensor.js';

/** The export of a kernel that includes `assembly/matmul.ts`, which describes the arguments. */
export interface MatmulKernel {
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

const createWorkspace = defineKernel<MatmulKernel>(wasm);
let scratch: { kernel: MatmulKernel; floats: Float32Array } | undefined;

/** Memory for one synchronous call. It is reused, since most products are too small to pay for their own. */
function borrow(length: number) {
  if (!scratch || scratch.floats.length < length) scratch = createWorkspace({ floats: [Float32Array, 2 * length] });
  const { kernel, floats } = scratch;
  return { kernel, floats, address: (index: number) => floats.byteOffset + 4 * index };
}

/** The matrix product. It may be written over `a`, by giving `a.data` as `into`, if `b` is no wider than `a`. */
export function multiply(a: Tensor, b: Tensor, into?: Float32Array): Tensor {
  const [rows, depth] = a.shape;
  const columns = b.shape[1];
  const stride = roundUp(columns, 8);
  const left = depth * stride;
  const result = left + CHUNK * depth;
  const { kernel, floats, address } = borrow(result + CHUNK * stride);
  const data = into?.subarray(0, rows * columns) ?? new Float32Array(rows * columns);
  copyRows(b.data, columns, floats.fill(0, 0, left), stride, depth);
  for (let first = 0; first < rows; first += CHUNK) {
    const count = Math.min(CHUNK, rows - first);
    floats.set(a.data.subarray(first * depth, (first + count) * depth), left);
    kernel.matmul(address(left), depth, 1, address(0), stride, address(result), stride, count, depth, columns);
    copyRows(floats.subarray(result), stride, data.subarray(first * columns), columns, count);
  }
  return { data, shape: [rows, columns] };
}

/** The sum over a matrix's rows of each row's outer product with itself, summed in double precision between chunks. */
export function outerSum({ data, shape: [rows, width] }: Tensor): Float64Array {
  const stride = roundUp(width, 8);
  const chunk = 4 * CHUNK;
  const result = chunk * width + stride;
  const { kernel, floats, address } = borrow(result + stride * stride);
  const sum = new Float64Array(width * width);
  for (let first = 0; first < rows; first += chunk) {
    const count = Math.min(chunk, rows - first);
    floats.set(data.subarray(first * width, (first + count) * width));
    kernel.matmul(address(0), 1, width, address(0), width, address(result), stride, width, count, width);
    for (let i = 0; i < width; i++) for (let j = 0; j < width; j++) sum[i * width + j] += floats[result + i * stride + j];
  }
  return sum;
}

/** A matrix with its rows as columns. */
export function transpose({ data, shape: [rows, columns] }: Tensor): Tensor {
  const turned = zeros(columns, rows);
  const to = turned.data;
  for (let i = 0; i < rows; i++) for (let j = 0; j < columns; j++) to[j * rows + i] = data[i * columns + j];
  return turned;
}

/** Copies rows between layouts of different strides, as much of each row as both hold. */
export function copyRows(from: Float32Array, fromStride: number, to: Float32Array, toStride: number, rows: number): void {
  const width = Math.min(fromStride, toStride);
  if (fromStride === toStride) to.set(from.subarray(0, rows * width));
  else for (let i = 0; i < rows; i++) for (let j = 0; j < width; j++) to[i * toStride + j] = from[i * fromStride + j];
}
