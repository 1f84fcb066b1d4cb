import {
  defineStage,
  featuresKind,
  slot,
  timelineToMask,
  toTimeline,
  type Audio,
  type Kind,
  type Seconds,
  type Timeline,
} from '@diarist/core';
import * as z from 'zod';
import { checkCounts } from './frame-detectors.js';
import { nudged } from './nudged.js';

/** Stages that say how long a speaker may pause within a turn. */
export const pausesKind: Kind<{ readonly audio: Audio; readonly speech: Timeline }, Seconds> = {
  name: 'pauses',
  description: "A recording and its speech to the seconds of a speaker's longest pause within a turn",
  check: (seconds) => (seconds >= 0 ? undefined : 'no number of seconds'),
};

/** The longest pause within a turn, in speech that is heard clearly. */
export const SHORT_PAUSE: Seconds = 0.24;

/** The same pauses for every recording. */
export const shortPauses = defineStage({
  name: 'short-pauses',
  kind: pausesKind,
  description: `A turn includes its pauses of up to ${SHORT_PAUSE} s.`,
  run: () => SHORT_PAUSE,
});

const share = z.number().min(0).max(4);

/** A network that is unsure of a recording drops its soft words, and what it takes for a pause is often one of those. */
export const unsurePauses = defineStage({
  name: 'unsure-pauses',
  kind: pausesKind,
  description: `A turn includes its pauses of up to ${SHORT_PAUSE} s, and longer ones as far as the speech network is unsure of the recording.`,
  options: {
    longest: z.number().min(SHORT_PAUSE).default(1).describe('The longest pause, in seconds.'),
    sure: share
      .default(0.18)
      .describe('Pauses grow from this sum of 4p(1 − p) over that of p, for the probabilities of speech.'),
    unsure: share.default(0.28).describe('They are at their longest from this one.'),
  },
  slots: { model: slot(featuresKind, 'For each frame, the probabilities that anyone speaks and that two do.') },
  check: ({ sure, unsure }) => (sure < unsure ? undefined : 'needs "sure" to be under "unsure"'),
  async run({ audio, speech }, { longest, sure, unsure, model }, context) {
    const frames = checkCounts(await context.call(model, audio));
    // Doubts about music or noise far from the speech say nothing about it.
    const near = toTimeline(speech.map(({ start, end }) => ({ start: start - longest, end: end + longest })));
    let [doubt, spoken] = [0, 1e-6];
    timelineToMask(near, nudged(frames)).forEach((isNear, t) => {
      const p = isNear * frames.data[2 * t];
      doubt += 4 * p * (1 - p);
      spoken += p;
    });
    const growth = Math.max(0, Math.min(1, (doubt / spoken - sure) / (unsure - sure)));
    return SHORT_PAUSE + growth * (longest - SHORT_PAUSE);
  },
});
