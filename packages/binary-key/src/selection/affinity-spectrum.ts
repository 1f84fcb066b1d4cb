import { dot, multiply, row, seededRandom, zeros, type Tensor } from '@diarist/core';
import type { Evidence } from '../clustering/evidence.js';

/** More segments than this are thinned out. The leading eigenvalues need no more. */
const MOST_SEGMENTS = 400;
/** A Gaussian of one segment's deviation. */
const BLUR = [-2, -1, 0, 1, 2].map((offset) => ({ offset, weight: Math.exp((-offset * offset) / 2) }));
/** An affinity under the threshold is multiplied by this. */
const DAMPING = 0.01;
const ITERATIONS = 40;

/**
 * The greatest eigenvalues of the segments' affinities, after Wang et al.'s refinement as Patino et al. use it, each over
 * the number of segments. `threshold` is a share of a row's maximum.
 */
export function affinitySpectrum(
  { similarity }: Pick<Evidence, 'similarity'>,
  count: number,
  threshold: number,
): number[] {
  const all = similarity.shape[0];
  const size = Math.min(all, MOST_SEGMENTS);
  const kept = Array.from({ length: size }, (_, i) => Math.floor(((i + 0.5) * all) / size));
  const peaks = Array.from({ length: all }, (_, a) =>
    row(similarity, a).reduce((most, x, b) => (b !== a && x > most ? x : most), 0),
  );
  const clamp = (i: number) => Math.max(0, Math.min(all - 1, i));
  const affinity = zeros(size, size);
  const total = BLUR.reduce((sum, { weight }) => sum + weight, 0) ** 2;
  kept.forEach((a, i) => {
    const blurred = new Float32Array(all);
    for (const { offset, weight } of BLUR) {
      const [own, values] = [clamp(a + offset), row(similarity, clamp(a + offset))];
      for (let b = 0; b < all; b++) blurred[b] += weight * (b === own ? peaks[own] : values[b]);
    }
    kept.forEach((b, j) => {
      const value = BLUR.reduce((sum, { offset, weight }) => sum + weight * blurred[clamp(b + offset)], 0) / total;
      const refined = value < threshold * peaks[a] ? DAMPING * value : value;
      affinity.data[i * size + j] = affinity.data[j * size + i] = Math.max(refined, affinity.data[j * size + i]);
    });
  });

  // Dividing each row by its maximum gives the same eigenvalues as this, which keeps the matrix symmetric.
  const diffused = multiply(affinity, affinity);
  const scales = kept.map((_, i) => (row(diffused, i).reduce((a, b) => Math.max(a, b), 0) || 1) ** -0.5);
  for (let i = 0; i < size; i++) for (let j = 0; j < size; j++) diffused.data[i * size + j] *= scales[i] * scales[j];
  return leadingEigenvalues(diffused, Math.min(count, size)).map((value) => value / size);
}

/** The greatest eigenvalues of a positive semi-definite matrix, by orthogonal iteration. */
export function leadingEigenvalues(matrix: Tensor, count: number): number[] {
  let basis: Tensor = {
    data: new Float32Array(count * matrix.shape[0]).map(seededRandom(1)),
    shape: [count, matrix.shape[0]],
  };
  const lengths: number[] = [];
  for (let pass = 0; pass < ITERATIONS; pass++) {
    basis = multiply(basis, matrix);
    for (let k = 0; k < count; k++) {
      const vector = row(basis, k);
      // Twice, since once leaves too much of the first in vectors whose values are a million times smaller.
      for (let j = 0; j < 2 * k; j++) subtractShare(vector, row(basis, j % k));
      lengths[k] = Math.sqrt(dot(vector, vector));
      for (let i = 0; i < vector.length; i++) vector[i] /= lengths[k] || 1;
    }
  }
  return lengths.sort((a, b) => b - a);
}

function subtractShare(vector: Float32Array, unit: Float32Array): void {
  const share = dot(vector, unit);
  for (let i = 0; i < vector.length; i++) vector[i] -= share * unit[i];
}
