import {
  allowedTimes,
  ConfigError,
  defineStage,
  featuresKind,
  intersection,
  maskToTimeline,
  runs,
  slot,
  speechKind,
  timelineToMask,
  type Audio,
  type Frames,
  type None,
  type Settings,
  type Timeline,
} from '@diarist/core';
import * as z from 'zod';
import { nudged } from './nudged.js';

const probability = z.number().min(0.01).max(0.999);
const seconds = z.number().min(0);
const odds = z.number().min(1e-3).max(1e3);

const decoding = (defaults: Record<'onset' | 'offset' | 'gap' | 'doubt' | 'shortest', number>) => ({
  onset: probability.default(defaults.onset).describe('A region must reach this probability somewhere.'),
  offset: probability.default(defaults.offset).describe('It lasts, on both sides, while it is over this one.'),
  gap: seconds.default(defaults.gap).describe('Pauses of up to this many seconds are closed (min_duration_off).'),
  doubt: seconds
    .default(defaults.doubt)
    .describe('So are those of up to a second whose log odds of silence add up to less than this, in seconds.'),
  shortest: seconds.default(defaults.shortest).describe('Regions shorter than this are dropped (min_duration_on).'),
});

const model = slot(featuresKind, 'For each frame, the probabilities that anyone speaks and that two do.');

/** Voice activity detection from a network's frames. */
export const frameSpeech = defineStage({
  name: 'x-vector-speech',
  kind: speechKind,
  description: 'VAD by a small network in WebAssembly, with hysteresis.',
  options: {
    ...decoding({ onset: 0.995, offset: 0.7, gap: 0.2, doubt: 0.5, shortest: 0.12 }),
    agreed: odds
      .default(10)
      .describe("The network's odds of speech are multiplied by this where `opinion` finds speech."),
    disputed: odds.default(0.45).describe('And by this where it finds none. With both at 1 the network decides alone.'),
  },
  slots: {
    model,
    opinion: slot(speechKind, 'A second detector, which settles the frames that the network is unsure of.'),
  },
  ignores: ({ agreed, disputed }) => (agreed === disputed ? ['opinion'] : []),
  async run(audio, { agreed, disputed, opinion, ...settings }, context) {
    const [frames, second] = await Promise.all([
      context.call(settings.model, audio),
      agreed === disputed ? [] : context.call(opinion, audio),
    ]);
    const agrees = timelineToMask(second, nudged(frames));
    const logOdds = logOddsOf(frames, 0).map((own, t) => own + Math.log(agrees[t] ? agreed : disputed));
    return decode(audio, { ...frames, data: logOdds }, settings);
  },
});

/** Overlapped speech detection from a network's frames. */
export const frameOverlap = defineStage({
  name: 'x-vector-overlap',
  kind: speechKind,
  description: 'Overlapped speech detection (OSD) by the same network.',
  options: decoding({ onset: 0.9, offset: 0.65, gap: 0.12, doubt: 0, shortest: 0.12 }),
  slots: { model },
  async run(audio, settings, context) {
    const frames = await context.call(settings.model, audio);
    return decode(audio, { ...frames, data: logOddsOf(frames, 1) }, settings);
  },
});

const logit = (share: number) => Math.log((share + 1e-7) / (1 - share + 1e-7));

/** The frames, if they can be those of a speech model. */
export function checkCounts(frames: Frames): Frames {
  const [, width] = frames.shape;
  if (width !== 2) throw new ConfigError(`A speech model gives 2 probabilities a frame, and this one gives ${width}.`);
  return frames;
}

/** One column, smoothed over three frames. */
function logOddsOf(frames: Frames, column: number): Float32Array {
  const {
    data,
    shape: [count],
  } = checkCounts(frames);
  const at = (t: number) => data[2 * Math.max(0, Math.min(count - 1, t)) + column];
  return new Float32Array(count).map((_, t) => logit((at(t - 1) + 2 * at(t) + at(t + 1)) / 4));
}

/** The longest pause that is closed for being doubtful, in seconds. */
const LONGEST_DOUBT = 1;

function decode(
  audio: Audio,
  { data, ...clock }: Frames,
  { onset, offset, gap, doubt, shortest }: Settings<ReturnType<typeof decoding>, None>,
): Timeline {
  const [high, low] = [logit(onset), logit(Math.min(onset, offset))];
  const frames = (time: number) => time / clock.step + 1e-6;
  const mask = new Uint8Array(data.length).map((_, t) => Number(data[t] > low));
  let before: number | undefined;
  for (const [first, end] of runs(mask)) {
    if (!data.subarray(first, end).some((level) => level > high)) {
      mask.fill(0, first, end);
      continue;
    }
    const pause = data.subarray(before ?? first, first);
    const isDoubtful = pause.length <= frames(LONGEST_DOUBT) && -pause.reduce((a, b) => a + b, 0) < frames(doubt);
    if (pause.length <= frames(gap) || (doubt > 0 && isDoubtful)) mask.fill(1, first - pause.length, first);
    before = end;
  }
  const regions = maskToTimeline(mask, clock).filter(({ start, end }) => end - start > shortest - 1e-5);
  return intersection(regions, allowedTimes({ audio }));
}
