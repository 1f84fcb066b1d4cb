import { defineStage, type Audio, type Frames, type Kind } from '@diarist/core';
import * as z from 'zod';
import { logMelOptions, logMelSlots } from '../spectral/log-mel.js';
import { scanLogMel } from '../spectral/plain-log-mel.js';

/** What a window cannot tell about its recording. Levels are natural logarithms of power. */
export interface Survey {
  /** Each mel band's steady level. */
  readonly background: Float32Array;
  /** For each second, the level of its loudest band and frame. */
  readonly peaks: readonly number[];
}

const surveyKind: Kind<Audio, Survey> = { name: 'survey', description: 'Audio to its background and its peaks' };

/** Levels are counted in bins, so that memory does not grow with the recording. */
const [LOWEST, BINS_PER_UNIT, BINS] = [-47, 4, 320];

export const surveyOptions = {
  bands: logMelOptions.bands.unwrap().default(64).describe("Triangular bands on HTK's mel scale."),
  low: logMelOptions.low,
  high: logMelOptions.high,
  steady: z
    .number()
    .min(0)
    .max(1)
    .default(0.1)
    .describe("A band's background is the level that it is under for this share of the recording."),
};

export const survey = defineStage({
  name: 'survey',
  kind: surveyKind,
  description: "A recording's background and peaks.",
  options: surveyOptions,
  slots: logMelSlots,
  async run(audio, settings, context) {
    const surveyor = createSurveyor(settings);
    await scanLogMel(audio, settings, context, surveyor.add);
    return surveyor.result();
  },
});

/** Takes in a recording's log-mel, block by block. */
export function createSurveyor({ bands, steady }: Record<'bands' | 'steady', number>) {
  const counts = new Int32Array(bands * BINS);
  const peaks: number[] = [];
  let total = 0;
  return {
    add: ({ data, shape: [frames], start, step }: Frames) => {
      for (let t = 0; t < frames; t++) {
        const second = Math.floor(start + t * step);
        let peak = peaks.at(second) ?? LOWEST;
        for (let band = 0, at = t * bands; band < bands; band++) {
          const level = data[at++];
          const bin = ((level - LOWEST) * BINS_PER_UNIT) | 0;
          counts[band * BINS + (bin < BINS ? bin : BINS - 1)]++;
          if (level > peak) peak = level;
        }
        while (peaks.length < second) peaks.push(LOWEST);
        peaks[second] = peak;
      }
      total += frames;
    },
    result: (): Survey => ({
      background: new Float32Array(bands).map((_, band) => quantile(counts.subarray(band * BINS), steady * total)),
      peaks,
    }),
  };
}

function quantile(counts: Int32Array, rank: number): number {
  for (let bin = 0, below = 0; bin < BINS; below += counts[bin++])
    if (below + counts[bin] > rank) return LOWEST + (bin + (rank - below) / counts[bin]) / BINS_PER_UNIT;
  return LOWEST;
}
