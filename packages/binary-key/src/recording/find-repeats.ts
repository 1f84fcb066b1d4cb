import { defineStage, type Frames, type Seconds } from '@diarist/core';
import * as z from 'zod';
import { repeatsKind, type Repeat } from '../kinds.js';

/** Features 1 to `FEATURES` are compared: the broad shape of an MFCC spectrum, without its energy. */
const FEATURES = 11;
/** A frame's fingerprint is whether each feature rose or fell over each of the next two spans of this length. */
const SPAN: Seconds = 0.12;
/** A match is given up when it has lost the evidence of this long a stretch. */
const PATIENCE: Seconds = 0.2;
/**
 * A short copy far from its original falls in another window, where it does no harm and is better clustered afresh.
 * So the shortest repeat grows by this share of its lag, up to a length that always counts.
 */
const LAG_SHARE = 0.04;
const ALWAYS: Seconds = 20;

/**
 * Finds audio that is played again, such as an advert or a loop. Copies are one another's nearest neighbours, and so
 * would pass for a speaker of their own; they take their labels from the original instead.
 */
export const findRepeats = defineStage({
  name: 'find-repeats',
  kind: repeatsKind,
  description: 'Finds audio that is played again, by fingerprints, in linear time.',
  options: {
    shortest: z.number().positive().default(1.5).describe('The shortest repeat, in seconds.'),
    tolerance: z
      .number()
      .min(0)
      .max(1)
      .default(0.25)
      .describe(
        'How much a copy may differ from its original, as a share of how much speech changes in 0.12 s. 0 finds nothing.',
      ),
  },
  run: ({ frames, speech }, { shortest, tolerance }) => scan(frames, speech, shortest / frames.step, tolerance),
});

function scan(frames: Frames, speech: Uint8Array, shortest: number, tolerance: number): Repeat[] {
  const [count] = frames.shape;
  const span = Math.ceil(SPAN / frames.step);
  const { slopes, change, typical } = measureSlopes(frames, speech, span);
  const patience = (PATIENCE / frames.step) * typical;
  /** Evidence that a frame is a copy of the one `lag` before it. */
  const evidence = (t: number, lag: number) => tolerance * change[t] - squaredDistance(frames, t, t - lag);

  /** How many frames from `from`, in one direction and short of `stop`, best match those `lag` before. */
  const extend = (from: number, stop: number, direction: number, lag: number) => {
    let length = 0;
    for (let t = from, score = 0, best = 0; t !== stop && score > best - patience; t += direction) {
      score += evidence(t, lag);
      if (score <= best) continue;
      best = score;
      length = (t - from) * direction + 1;
    }
    return length;
  };

  const twins = findTwins(slopes, speech, span, shortest);
  const repeats: Repeat[] = [];
  // No frame is tried again once a match has passed over it, which keeps the time linear.
  for (let i = 0, settled = 0, tried = 0; i < twins.length; i += 2) {
    const t = twins[i];
    const lag = twins[i + 1];
    if (t < tried || evidence(t, lag) <= 0 || evidence(t + span, lag) <= 0) continue;
    const first = t - extend(t - 1, Math.max(settled, lag) - 1, -1, lag);
    const end = (tried = t + extend(t, count, 1, lag));
    if (end - first < Math.max(shortest, Math.min(LAG_SHARE * lag, ALWAYS / frames.step))) continue;
    repeats.push({ first, end, lag });
    settled = end;
  }
  return repeats;
}

/** Pairs of numbers: a frame of speech, and how far back the last one with the same fingerprint is. */
function findTwins(slopes: Uint16Array, speech: Uint8Array, span: number, leastLag: number): number[] {
  const { imul } = Math;
  const shift = 32 - Math.min(2 * FEATURES, Math.ceil(Math.log2(slopes.length + 2)) + 1);
  const seen = new Int32Array(1 << (32 - shift));
  const twins: number[] = [];
  for (let t = 1; t + span < slopes.length; t++) {
    if (!speech[t]) continue;
    const bucket = imul((slopes[t] << FEATURES) | slopes[t + span], 0x9e3779b1 | 0) >>> shift;
    const before = seen[bucket];
    const same = before > 0 && slopes[before] === slopes[t] && slopes[before + span] === slopes[t + span];
    if (same && t - before >= leastLag) twins.push(t, t - before);
    seen[bucket] = t;
  }
  return twins;
}

/** For each frame: a bit for each feature that rises over the next span, and the square of how far they all move. */
function measureSlopes({ data, shape: [count, width] }: Frames, speech: Uint8Array, span: number) {
  const last = Math.min(FEATURES, width - 1);
  const slopes = new Uint16Array(count);
  const change = new Float32Array(count);
  let [total, spoken] = [0, 0];
  for (let t = 0; t + span < count; t++) {
    let bits = 0;
    let sum = 0;
    for (let d = 1; d <= last; d++) {
      const rise = data[(t + span) * width + d] - data[t * width + d];
      bits = (bits << 1) | +(rise > 0);
      sum += rise * rise;
    }
    slopes[t] = bits;
    change[t] = sum;
    total += speech[t] * sum;
    spoken += speech[t];
  }
  return { slopes, change, typical: total / spoken };
}

function squaredDistance({ data, shape }: Frames, a: number, b: number): number {
  const width = shape[1];
  let sum = 0;
  for (let d = 1; d <= FEATURES && d < width; d++) sum += (data[a * width + d] - data[b * width + d]) ** 2;
  return sum;
}
