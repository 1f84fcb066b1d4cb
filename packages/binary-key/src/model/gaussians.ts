import { zeros, type Tensor } from '@diarist/core';
import type { Kbm } from '../kinds.js';

/** No variance is under this share of the data's own, or digital silence would give a Gaussian of no width. */
const VARIANCE_FLOOR = 0.01;

/**
 * Log-likelihoods, up to a constant, as a linear function of a frame and then, given variances, of its squares:
 * `[width or twice that, members]` weights, and a bias for each member.
 */
export function linearForm({ means, variances }: Kbm): { weights: Tensor; bias: Float32Array } {
  const [members, width] = means.shape;
  const weights = zeros(variances ? 2 * width : width, members);
  const bias = new Float32Array(members);
  for (let member = 0; member < members; member++) {
    for (let d = 0; d < width; d++) {
      const mean = means.data[member * width + d];
      const variance = variances?.data[member * width + d] ?? 1;
      weights.data[d * members + member] = mean / variance;
      if (variances) weights.data[(width + d) * members + member] = -0.5 / variance;
      bias[member] -= 0.5 * ((mean * mean) / variance + (variances ? Math.log(variance) : 0));
    }
  }
  return { weights, bias };
}

/** Writes each row and then its squares, `stride` apart. */
export function withSquares(rows: Float32Array, width: number, into: Float32Array, stride = 2 * width): void {
  for (let at = 0, to = 0; at < rows.length; at += width, to += stride) {
    for (let d = 0; d < width; d++) {
      const x = rows[at + d];
      into[to + d] = x;
      into[to + width + d] = x * x;
    }
  }
}

/** Each column's mean and variance. */
export function columnMoments({ data, shape: [rows, width] }: Tensor): { mean: Float64Array; variance: Float64Array } {
  const [mean, variance] = [new Float64Array(width), new Float64Array(width)];
  for (let at = 0; at < data.length; at += width) {
    for (let d = 0; d < width; d++) {
      // Differences from the first row keep a large mean from swallowing a small variance.
      const x = data[at + d] - data[d];
      mean[d] += x;
      variance[d] += x * x;
    }
  }
  for (let d = 0; d < width && rows > 0; d++) {
    variance[d] = Math.max(0, variance[d] / rows - (mean[d] / rows) ** 2);
    mean[d] = data[d] + mean[d] / rows;
  }
  return { mean, variance };
}

/** The least variance that a Gaussian of some data may have in each column. */
export function varianceFloors(data: Tensor): Float64Array {
  return columnMoments(data).variance.map((variance) => VARIANCE_FLOOR * variance || 1e-6);
}

/** A diagonal Gaussian for each of some sets of rows. */
export function fitGaussians(
  parts: readonly Tensor[],
  floors: Float64Array,
): Required<Pick<Kbm, 'means' | 'variances'>> {
  const [means, variances] = [zeros(parts.length, floors.length), zeros(parts.length, floors.length)];
  parts.forEach((part, i) => {
    const { mean, variance } = columnMoments(part);
    means.data.set(mean, i * floors.length);
    variances.data.set(variance.map((own, d) => Math.max(own, floors[d])), i * floors.length); // prettier-ignore
  });
  return { means, variances };
}
