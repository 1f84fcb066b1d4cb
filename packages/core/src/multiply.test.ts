import { expect, test } from '@jest/globals';
import { moments, multiply } from './multiply.js';
import { seededRandom } from './random.js';
import { transpose, type Tensor } from './tensor.js';

const random = seededRandom(1);
const matrix = (rows: number, columns: number): Tensor => ({
  data: new Float32Array(rows * columns).map(random),
  shape: [rows, columns],
});
const at = ({ data, shape }: Tensor, i: number, j: number) => data[i * shape[1] + j];
const sum = (count: number, term: (i: number) => number) =>
  Array.from({ length: count }, (_, i) => term(i)).reduce((a, b) => a + b, 0);

test.each([
  [1, 1, 1],
  [0, 3, 2],
  [5, 3, 7],
  [130, 19, 9],
  [3, 40, 70],
])('a %i by %i by %i product is the naive one', (rows, depth, columns) => {
  const [a, b, centre] = [matrix(rows, depth), matrix(depth, columns), matrix(1, depth).data];
  const product = multiply(a, b, { centre });
  expect(product.shape).toEqual([rows, columns]);
  product.data.forEach((value, n) => {
    expect(value).toBeCloseTo(
      sum(depth, (k) => (at(a, Math.floor(n / columns), k) - centre[k]) * at(b, k, n % columns)),
      4,
    );
  });
});

test('moments are the naive mean and scatter', () => {
  const x = matrix(700, 5);
  const { mean, scatter } = moments(x);
  const means = Array.from(mean, (_, d) => sum(700, (t) => at(x, t, d)) / 700);
  means.forEach((value, d) => {
    expect(mean[d]).toBeCloseTo(value, 5);
  });
  scatter.forEach((value, n) => {
    const [i, j] = [Math.floor(n / 5), n % 5];
    expect(value).toBeCloseTo(
      sum(700, (t) => (at(x, t, i) - means[i]) * (at(x, t, j) - means[j])),
      3,
    );
  });
});

test('transposing swaps the indices', () => {
  const x = matrix(3, 5);
  expect(at(transpose(x), 4, 1)).toBe(at(x, 1, 4));
});
