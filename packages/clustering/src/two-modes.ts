import { dot, moments, multiply, row, sumRows, zeros, type Tensor } from '@diarist/core';
import { symmetricEigen } from './standard/eigen.js';

/** The principal components that are searched, how many of them EM starts from, and its rounds. */
const [COMPONENTS, STARTS, ROUNDS] = [6, 4, 25];

/** Two Gaussians with one covariance. */
export interface TwoModes {
  /** The nats that each row gains over one Gaussian. */
  readonly gain: number;
  /** The first one's share of the rows. */
  readonly share: number;
  /** The log odds that a row is from the first are its product with this, plus `bias`. */
  readonly direction: Float32Array;
  readonly bias: number;
}

/**
 * Mixtures that EM finds in the leading principal components, from a few starts. As the covariance is tied, they lie along a gap
 * in the rows, whereas k-means would cut across their widest spread.
 */
export function findTwoModes(rows: Tensor): TwoModes[] {
  const [count, width] = rows.shape;
  const { mean, scatter } = moments(rows);
  const size = Math.min(COMPONENTS, width);
  const negated = { data: Float32Array.from(scatter, (sum) => -sum / count), shape: [width, width] };
  const { values, vectors } = symmetricEigen(negated, size);
  const whitening = {
    ...vectors,
    data: vectors.data.map((x, at) => x / Math.sqrt(1e-9 + Math.abs(values[at % size]))),
  };
  const white = multiply(rows, whitening, { centre: mean });
  return Array.from({ length: Math.min(STARTS, size) }, (_, start) => {
    const fitted = fit(white, start);
    const direction = new Float32Array(width).map((_, d) => dot(row(whitening, d), fitted.direction));
    return { ...fitted, direction, bias: fitted.bias - dot(direction, Float32Array.from(mean)) };
  });
}

/** EM on white rows, from the sign of one column. The covariance within the modes is then the identity less that between them. */
function fit(white: Tensor, start: number): TwoModes {
  const { exp, log, log1p } = Math;
  const [count, size] = white.shape;
  const first = new Float32Array(count).map((_, i) => Number(white.data[i * size + start] > 0));
  const odds = zeros(count, 1);
  for (let round = 1; ; round++) {
    const share = (first.reduce((a, b) => a + b) + 0.5) / (count + 1);
    const apart = Float32Array.from(sumRows(white, first), (sum) => sum / count / (share * (1 - share)));
    const within = Math.max(1e-3, 1 - share * (1 - share) * dot(apart, apart));
    const direction = apart.map((x) => x / within);
    const bias = log(share / (1 - share)) - (0.5 - share) * dot(apart, direction);
    multiply(white, { data: direction, shape: [size, 1] }, { into: odds.data });
    for (let i = 0; i < count; i++) first[i] = 1 / (1 + exp(-odds.data[i] - bias));
    if (round < ROUNDS) continue;
    const entropy = (p: number) => (p > 0 && p < 1 ? -p * log(p) - (1 - p) * log1p(-p) : 0);
    const doubt = first.reduce((sum, p) => sum + entropy(p), 0) / count;
    return { gain: doubt - entropy(share) - log(within) / 2, share, direction, bias };
  }
}
