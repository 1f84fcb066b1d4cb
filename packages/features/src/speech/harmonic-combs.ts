import { zeros, type Hertz, type Tensor } from '@diarist/core';

const LOWEST_PITCH: Hertz = 70;
const HIGHEST_PITCH: Hertz = 400;
/** The spectrum's envelope is its mean over this much to each side. */
const ENVELOPE: Hertz = 125;

export const PITCHES = 48;

/**
 * A `[bins, PITCHES]` matrix. An amplitude spectrum times a column is how far the spectrum, less its envelope, rises at
 * that pitch's harmonics and falls between them.
 */
export function harmonicCombs(bins: number, binWidth: Hertz): Tensor {
  const combs = zeros(bins, PITCHES);
  const reach = Math.max(1, Math.round(ENVELOPE / binWidth));
  for (let column = 0; column < PITCHES; column++) {
    const pitch = LOWEST_PITCH * (HIGHEST_PITCH / LOWEST_PITCH) ** (column / (PITCHES - 1));
    for (let bin = 0; bin < bins; bin++) {
      const tooth = Math.cos((2 * Math.PI * bin * binWidth) / pitch);
      combs.data[bin * PITCHES + column] += tooth;
      for (let near = bin - reach; near <= bin + reach; near++) {
        const mirrored = near < 0 ? -near - 1 : Math.min(near, 2 * bins - 1 - near);
        combs.data[mirrored * PITCHES + column] -= tooth / (2 * reach + 1);
      }
    }
  }
  return combs;
}
