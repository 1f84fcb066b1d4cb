import { createRecycler, roundUp, type Frames, type Hertz } from '@diarist/core';
import { createWorkspace } from '../kernel.js';
import { melTriangles, type MelOptions } from './mel-triangles.js';

const CHUNK = 100;
const weighers = createRecycler<ReturnType<typeof makeWeigher>>();

/**
 * Makes a function that writes the power in each mel band, for a block of spectra, as rows. After its
 * bands each row has the lowest `kept` bins, a multiple of four, as they are.
 */
export function melBands({ bands, low, high, style }: MelOptions, bins: number, sampleRate: Hertz, kept = 0) {
  const settings = [{ bands, low, high, style }, bins, sampleRate, kept] as const;
  const { thing, release } = weighers.take(settings, () => makeWeigher(...settings));
  // It keeps nothing from one call to the next, so all can share it.
  release();
  return thing;
}

function makeWeigher(options: MelOptions, bins: number, sampleRate: Hertz, kept: number) {
  const stride = options.bands + kept;
  const triangles = melTriangles(options, bins, sampleRate);
  const padded = triangles.map(({ weights }) => roundUp(weights.length, 4));
  const { kernel, power, spans, weights, out } = createWorkspace({
    power: [Float32Array, CHUNK * bins],
    spans: [Int32Array, 2 * options.bands],
    weights: [Float32Array, padded.reduce((a, b) => a + b)],
    out: [Float32Array, CHUNK * stride],
  });
  let at = 0;
  triangles.forEach((triangle, band) => {
    spans.set([triangle.first, padded[band]], 2 * band);
    weights.set(triangle.weights, at);
    at += padded[band];
  });

  return ({ data, shape: [frames] }: Pick<Frames, 'data' | 'shape'>, into: Float32Array): void => {
    for (let first = 0; first < frames; first += CHUNK) {
      const count = Math.min(CHUNK, frames - first);
      power.set(data.subarray(first * bins, (first + count) * bins));
      kernel.applyBands(
        power.byteOffset,
        bins,
        count,
        spans.byteOffset,
        weights.byteOffset,
        options.bands,
        kept,
        out.byteOffset,
      );
      into.set(out.subarray(0, count * stride), first * stride);
    }
  };
}
