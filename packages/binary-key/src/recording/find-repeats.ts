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
    tolerance: z.number().min(0).max(1).default(0.25).describe("How much a copy may differ from its original, as a share of how much speech changes in 0.12 s. 0 finds nothing."),
  },
  run: ({ frames, speech }, { shortest, tolerance }) => scan(frames, speech, shortest / frames.step, tolerance),
});

function scan(frames: Frames, speech: Uint8Array, shortest: number, tolerance: number): Repeat[] {
  const [count] = frames.shape;
  const span = Math.ceil(SPAN / frames.step);
  const { slopes, change, typical } = measureSlopes(frames, speech, span);
  const patience = (PATIENCE / frames.step) * typical;

  /** How many frames from `from`, in one direction and short of `stop`, best match those `lag` before. */
  const extend = (from: number, stop: number, direction: number, lag: number) => {
    let [score, best, length] = [0, 0, 0];
    for (let t = from; t !== stop && score > best - patience; t += direction) {
      score += tolerance * change[t] - squaredDistance(frames, t, t - lag);
      if (score <= best) continue;
      best = score;
      length = (t - from) * direction + 1;
    }
    return length;
  };

  const shift = 32 - Math.min(2 * FEATURES, Math.ceil(Math.log2(count + 2)) + 1);
  const seen = new Int32Array(2 ** (32 - shift));
  const repeats: Repeat[] = [];
  for (let t = 1, settled = 0; t + span < count; t++) {
    if (!speech[t]) continue;
    const fingerprint = (slopes[t] << FEATURES) | slopes[t + span];
    const bucket = Math.imul(fingerprint, 0x9e3779b1) >>> shift;
    const before = seen[bucket];
    const lag = t - before;
    if (before > 0 && lag >= shortest && slopes[before] === slopes[t] && slopes[before + span] === slopes[t + span]) {
      const first = t - extend(t - 1, Math.max(settled, lag) - 1, -1, lag);
      const end = t + extend(t, count, 1, lag);
      if (end > t && end - first >= Math.max(shortest, Math.min(LAG_SHARE * lag, ALWAYS / frames.step))) {
        repeats.push({ first, end, lag });
        t = (settled = end) - 1;
        continue;
      }
    }
    seen[bucket] = t;
  }
  return repeats;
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

function squaredDistance({ data, shape: [, width] }: Frames, a: number, b: number): number {
  let sum = 0;
  for (let d = 1; d <= FEATURES && d < width; d++) sum += (data[a * width + d] - data[b * width + d]) ** 2;
  return sum;
}
