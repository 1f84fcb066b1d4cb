import { defineStage, featuresKind, rowRange, slot } from '@diarist/core';
import * as z from 'zod';
import { collectLogMel } from '../spectral/plain-log-mel.js';
import { spectraKind, spectrum } from '../spectral/spectrum.js';
import { extremes, rescale } from './rescale.js';

/** Whisper's floor, its range, and a typical peak, as natural logarithms of power. */
const [LEAST, RANGE, SPEECH_PEAK] = [-10, 8, 1].map((decades) => decades * Math.LN10);
const GAIN = 0.25 / Math.LN10;
const frames = { window: 0.025, step: 0.01, edges: 'reflect', powerOfTwo: false } as const;

/** The input of Whisper. */
export const whisperMel = defineStage({
  name: 'whisper-mel',
  kind: featuresKind,
  description: "Whisper's log-mel: Slaney's bands, down to 80 dB under the peak.",
  options: {
    bands: z.int().min(1).max(256).default(80).describe('128 for large-v3.'),
    normalize: z
      .boolean()
      .default(false)
      .describe("Bring the peak to that of ordinary speech, so that the recording's gain does not matter."),
  },
  slots: {
    spectrum: slot(spectraKind, 'The power spectra.', spectrum({ ...frames, removeDc: false, skipSilence: false })),
  },
  async run(audio, { normalize, ...settings }, context) {
    const all = await collectLogMel(
      audio,
      { ...settings, low: 0, high: 8000, style: 'slaney' },
      normalize ? -Infinity : LEAST,
      context,
    );
    const levels = { ...all, ...rowRange(all, 0, Math.max(0, all.shape[0] - 1)) };
    const peak = Math.max(extremes(levels.data)[1], normalize ? 1.5 * LEAST : LEAST);
    return rescale(levels, GAIN, 1 + (normalize ? GAIN * (SPEECH_PEAK - peak) : 0), [peak - RANGE, Infinity]);
  },
});
