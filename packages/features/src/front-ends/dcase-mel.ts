import { defineStage, featuresKind, slot } from '@diarist/core';
import { collectLogMel } from '../spectral/plain-log-mel.js';
import { spectraKind, spectrum } from '../spectral/spectrum.js';
import { extremes, rescale } from './rescale.js';

/** -50 dB and 80 dB, as natural logarithms of an amplitude. */
const [LEAST, MOST] = [-2.5 * Math.LN10, 4 * Math.LN10];
const frames = { window: 0.128, step: 0.016, shape: 'hamming', edges: 'reflect' } as const;

/** The input of the DCASE 2024 task 4 baseline's CNN. */
export const dcaseMel = defineStage({
  name: 'dcase-mel',
  kind: featuresKind,
  description: "The DCASE 2024 baseline's 128 bands of magnitudes, from -50 to 80 dB, scaled to between -1 and 1.",
  slots: {
    spectrum: slot(spectraKind, 'The power spectra.', spectrum({ ...frames, removeDc: false, skipSilence: false })),
  },
  async run(audio, slots, context) {
    const bands = { bands: 128, low: 0, high: 8000, style: 'htk', magnitudes: true } as const;
    const levels = await collectLogMel(audio, { ...bands, ...slots }, LEAST, context);
    const [least, most] = extremes(levels.data).map((level) => Math.min(level, MOST));
    const gain = most > least ? 2 / (most - least) : 0;
    return rescale(levels, gain, -1 - gain * least, [LEAST, MOST]);
  },
});
