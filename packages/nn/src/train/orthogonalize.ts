import { add, div, matmul, mul, sqrt, sum } from '../graph/arithmetic.js';
import { reshape, swap } from '../graph/arrange.js';
import { sizeOf, type Value } from '../graph/value.js';

/** The quintic of Jordan et al. (2024), which in five rounds takes singular values to between about 0.7 and 1.2. */
const [A, B, C] = [3.4445, -4.775, 2.0315];
const ROUNDS = 5;
/** The root mean square of a typical step of Adam, so that one rate serves both (Liu et al., 2025). */
const ADAM_SIZE = 0.2;

/** A weight as a stack of matrices: a convolution's filters are rows, and a GRU has one for each direction. */
export function asMatrices(shape: readonly number[]): [number, number, number] {
  return shape.length === 3 ? [shape[0], shape[1], shape[2]] : [1, shape[0], sizeOf(shape.slice(1))];
}

/** Muon's step: nearly the closest orthogonal matrix, by Newton-Schulz iteration. */
export function orthogonalize(update: Value): Value {
  const [count, rows, columns] = asMatrices(update.shape);
  let x = reshape(update, [count, rows, columns]);
  x = div(x, sqrt(add(sum(mul(x, x), [1, 2]), 1e-24)));
  for (let round = 0; round < ROUNDS; round++) {
    const gram = rows <= columns ? matmul(x, swap(x)) : matmul(swap(x), x);
    const factor = add(mul(gram, B), mul(matmul(gram, gram), C));
    x = add(mul(x, A), rows <= columns ? matmul(factor, x) : matmul(x, factor));
  }
  return reshape(mul(x, ADAM_SIZE * Math.sqrt(Math.max(rows, columns))), update.shape);
}
