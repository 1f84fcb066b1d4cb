import type { Metric } from '../metric.js';
import { labelsHeard, mapSides } from '../rows/side.js';

/** The number of speakers heard in the region: how far off it is on average, and how often it is right. */
export const count: Metric = {
  headlines: ['countError', 'countAccuracy'],
  measure({ evaluated }) {
    const { reference, hypothesis } = mapSides(evaluated, labelsHeard);
    return {
      reference,
      hypothesis,
      error: Math.abs(reference - hypothesis),
      right: Number(reference === hypothesis),
      recordings: 1,
    };
  },
  summarize: ({ reference, hypothesis, error, right, recordings }) => ({
    countError: error / recordings,
    countAccuracy: right / recordings,
    referenceSpeakers: reference,
    hypothesisSpeakers: hypothesis,
  }),
};
