import { ConfigError, roundUp, type Frames, type Hertz } from '@diarist/core';
import { createWorkspace } from '../kernel.js';

/** Triangular bands, evenly spaced on HTK's mel scale. */
export interface MelOptions {
  readonly bands: number;
  readonly low: Hertz;
  readonly high: Hertz;
}

const CHUNK = 100;

/**
 * Makes a function that writes the mean power in each mel band, for a block of spectra, as rows. After its
 * bands each row has the lowest `kept` bins, a multiple of four, as they are.
 */
export function melBands(options: MelOptions, bins: number, sampleRate: Hertz, kept = 0) {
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

function melTriangles({ bands, low, high }: MelOptions, bins: number, sampleRate: Hertz) {
  const binWidth = sampleRate / 2 / (bins - 1);
  const [bottom, top] = [low, Math.min(high, sampleRate / 2)].map((hertz) => Math.log1p(hertz / 700));
  const edge = (i: number) => (700 * Math.expm1(bottom + ((top - bottom) * i) / (bands + 1))) / binWidth;
  return Array.from({ length: bands }, (_, band) => {
    const [left, centre, right] = [edge(band), edge(band + 1), edge(band + 2)];
    const first = Math.floor(left) + 1;
    const heights = Array.from({ length: Math.min(bins, Math.ceil(right)) - first }, (_, i) =>
      Math.min((first + i - left) / (centre - left), (right - first - i) / (right - centre)),
    );
    const sum = heights.reduce((a, b) => a + b, 0);
    if (sum > 0) return { first, weights: heights.map((height) => height / sum) };
    throw new ConfigError(
      `Mel band ${band + 1} of ${bands} holds no FFT bin. Use fewer bands, a wider range or a longer window.`,
    );
  });
}
