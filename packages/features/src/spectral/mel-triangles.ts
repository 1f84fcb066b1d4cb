import { ConfigError, type Hertz } from '@diarist/core';

/**
 * `mean` is on HTK's scale with weights that add up to 1, and `htk` with peaks of 1. `kaldi` also has its slopes straight
 * in mels. `slaney` is on Slaney's scale, with an area of 1 in hertz.
 */
export type MelStyle = 'mean' | 'htk' | 'kaldi' | 'slaney';

/** Triangular bands, evenly spaced on a mel scale. */
export interface MelOptions {
  readonly bands: number;
  readonly low: Hertz;
  readonly high: Hertz;
  /** By default `mean`. */
  readonly style?: MelStyle;
}

const HTK = { toMel: (hertz: Hertz) => Math.log1p(hertz / 700), toHertz: (mel: number) => 700 * Math.expm1(mel) };
/** Linear up to 15 mels at 1 kHz, and above that 27 mels for each factor of 6.4. */
const SLANEY = {
  toMel: (hertz: Hertz) => (hertz < 1000 ? 0.015 * hertz : 15 + (27 * Math.log(hertz / 1000)) / Math.log(6.4)),
  toHertz: (mel: number) => (mel < 15 ? mel / 0.015 : 1000 * 6.4 ** ((mel - 15) / 27)),
};

/** Each band's first FFT bin, and the weights from there on. */
export function melTriangles({ bands, low, high, style = 'mean' }: MelOptions, bins: number, sampleRate: Hertz) {
  const { toMel, toHertz } = style === 'slaney' ? SLANEY : HTK;
  const binWidth = sampleRate / 2 / (bins - 1);
  const [bottom, top] = [low, Math.min(high, sampleRate / 2)].map(toMel);
  const edge = (i: number) => toHertz(bottom + ((top - bottom) * i) / (bands + 1)) / binWidth;
  const warp = (bin: number) => (style === 'kaldi' ? toMel(bin * binWidth) : bin);
  return Array.from({ length: bands }, (_, band) => {
    const edges = [edge(band), edge(band + 1), edge(band + 2)];
    const [left, centre, right] = edges.map(warp);
    const first = Math.floor(edges[0]) + 1;
    const heights = Array.from({ length: Math.min(bins, Math.ceil(edges[2])) - first }, (_, i) =>
      Math.min((warp(first + i) - left) / (centre - left), (right - warp(first + i)) / (right - centre)),
    );
    const divisor = {
      mean: heights.reduce((a, b) => a + b, 0),
      slaney: ((right - left) * binWidth) / 2,
      htk: 1,
      kaldi: 1,
    }[style];
    if (divisor > 0) return { first, weights: heights.map((height) => height / divisor) };
    throw new ConfigError(
      `Mel band ${band + 1} of ${bands} holds no FFT bin. Use fewer bands, a wider range or a longer window.`,
    );
  });
}
