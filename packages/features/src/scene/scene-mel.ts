import { defineStage, featuresKind, FrameCollector, row, slot } from '@diarist/core';
import * as z from 'zod';
import { scanLogMel } from '../spectral/plain-log-mel.js';
import { spectraKind, spectrum } from '../spectral/spectrum.js';
import { createSurveyor, survey, surveyOptions } from './survey.js';

/** Far under the last bit of 24. Without it, digital silence would be as loud as its own peak. */
const LEAST_PEAK = -28;
/**
 * In a short clip, what lasts throughout may well be an event. So up to `UNSURE` seconds the background is taken to be
 * this much lower than it is measured, and from `SURE` seconds on it is believed.
 */
const [MOST_DOUBT, UNSURE, SURE] = [3, 10, 20];
/** Brings levels, as natural logarithms of power, to a spread of about 1. */
const SCALE = 0.25;

/** Log-mel for sound scenes, which does not depend on the recording's gain. */
export const sceneMel = defineStage({
  name: 'scene-mel',
  kind: featuresKind,
  description:
    "Two planes of log-mel: under the loudest sound nearby, and over the background. For a window, both are its recording's.",
  options: {
    ...surveyOptions,
    range: z.number().positive().default(70).describe('Decibels under the loudest sound, below which all is alike.'),
    doubt: z
      .boolean()
      .default(true)
      .describe('Take the background of a clip under 20 s to be lower than it is measured.'),
    reach: z.number().min(0).default(20).describe('Seconds on each side of a window that count as nearby.'),
  },
  slots: {
    spectrum: slot(spectraKind, 'The power spectra.', spectrum({ window: 0.064, step: 0.032, skipSilence: false })),
  },
  async run(audio, { range, reach, doubt: doubts, ...settings }, context) {
    const { audio: recording, start } = audio.origin ?? { audio, start: 0 };
    const { bands } = settings;
    // A whole recording is surveyed on the way. Until the survey is known, the plain levels wait in the first plane.
    const surveyor = audio.origin ? undefined : createSurveyor(settings);
    const collector = new FrameCollector(2 * bands, audio);
    await scanLogMel(audio, settings, context, (block) => {
      surveyor?.add(block);
      const rows = collector.extend(block.shape[0], block);
      for (let t = 0; t < block.shape[0]; t++) rows.set(row(block, t), 2 * bands * t);
    });

    const { background, peaks } = surveyor?.result() ?? (await context.call(survey(settings), recording));
    const near = peaks.slice(Math.max(0, start - reach), Math.ceil(start + (audio.duration ?? Infinity) + reach));
    const depth = (range * Math.LN10) / 10;
    const floor = near.reduce((a, b) => Math.max(a, b), LEAST_PEAK) - depth;
    const doubt =
      (doubts ? MOST_DOUBT : 0) * Math.max(0, Math.min(1, (SURE - (recording.duration ?? SURE)) / (SURE - UNSURE)));
    const steady = background.map((level) => Math.max(level, floor) - doubt);

    const { frames } = collector;
    toPlanes(frames.data, steady, floor, depth);
    return frames;
  },
});

function toPlanes(rows: Float32Array, steady: Float32Array, floor: number, depth: number): void {
  for (let at = 0, bands = steady.length; at < rows.length; at += bands) {
    for (let band = 0; band < bands; band++, at++) {
      const level = rows[at] > floor ? rows[at] : floor;
      rows[at] = (level - floor - depth / 2) * SCALE;
      rows[at + bands] = (level - steady[band]) * SCALE;
    }
  }
}
