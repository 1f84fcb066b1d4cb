import { copyRows, roundUp, row, transpose, type Tensor } from '@diarist/core';
import { borrowWorkspace } from '../kernel.js';

/**
 * Starts from `first`, and each time takes the item whose nearest chosen one is farthest. The closeness of a chosen item
 * to another is the product of its row of `queries` with the other's row of `keys`.
 */
export function pickFarthest(keys: Tensor, queries: Tensor, first: number, size: number): Int32Array {
  const [count, width] = keys.shape;
  const stride = roundUp(count, 16);
  const { kernel, columns, query, closeness } = borrowWorkspace({
    columns: [Float32Array, width * stride],
    query: [Float32Array, width],
    closeness: [Float32Array, stride],
  });
  copyRows(transpose(keys).data, count, columns, stride, width);
  closeness.fill(-Infinity, 0, count).fill(Infinity, count);
  const chosen = new Int32Array(Math.min(size, count)).fill(first);
  for (let i = 1; i < chosen.length; i++) {
    query.set(row(queries, chosen[i - 1]));
    closeness[chosen[i - 1]] = Infinity;
    chosen[i] = kernel.fartherFirst(columns.byteOffset, width, stride, query.byteOffset, closeness.byteOffset);
  }
  return chosen;
}
