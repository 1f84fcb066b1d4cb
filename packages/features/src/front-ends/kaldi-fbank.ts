import { definePreset, defineStage, featuresKind, slot } from '@diarist/core';
import * as z from 'zod';
import { collectLogMel } from '../spectral/plain-log-mel.js';
import { spectraKind, spectrum } from '../spectral/spectrum.js';
import { rescale } from './rescale.js';

/** Kaldi's floor is the precision of a float. */
const LEAST = -23 * Math.LN2;

/** How Kaldi cuts its frames. */
export const KALDI_FRAMES = {
  window: 0.025,
  step: 0.01,
  shape: 'povey',
  edges: 'snip',
  preemphasis: 0.97,
  skipSilence: false,
} as const;

/** Kaldi's filter bank, without dither. */
export const kaldiFbank = defineStage({
  name: 'kaldi-fbank',
  kind: featuresKind,
  description: "Kaldi's log filter bank, without dither.",
  options: {
    bands: z.int().min(1).max(256).default(80).describe('Bands from 20 Hz to half the sample rate.'),
    scale: z.number().positive().default(32768).describe('The samples are multiplied by this.'),
    mean: z.number().default(0).describe('Subtracted from every value.'),
    deviation: z.number().positive().default(1).describe('Every value is then divided by this.'),
  },
  slots: { spectrum: slot(spectraKind, 'The power spectra.', spectrum(KALDI_FRAMES)) },
  async run(audio, { scale, mean, deviation, ...settings }, context) {
    const gain = 2 * Math.log(scale);
    const levels = await collectLogMel(
      audio,
      { ...settings, low: 20, high: Infinity, style: 'kaldi' },
      LEAST - gain,
      context,
    );
    return rescale(levels, 1 / deviation, (gain - mean) / deviation);
  },
});

/** The input of BEATs. */
export const beatsFbank = definePreset(kaldiFbank, {
  name: 'beats-fbank',
  description: "The input of BEATs: 128 of Kaldi's bands, normalised by AudioSet's mean and twice its deviation.",
  config: { bands: 128, mean: 15.41663, deviation: 2 * 6.55582 },
});
