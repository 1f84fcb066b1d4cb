import {
  defineStage,
  featuresKind,
  frameAt,
  frameSpan,
  joinTurns,
  multiply,
  slot,
  takeRows,
  timelineToMask,
  toTimeline,
  toUnitRows,
  transpose,
  viterbiPath,
  zeros,
  type Frames,
  type LabelledSegment,
  type Tensor,
} from '@diarist/core';
import * as z from 'zod';
import { spreadTurns } from '../pipelines/fill-speech.js';
import { boundariesKind, nearestTurns } from './boundaries.js';
import { linkSessions } from './link-sessions.js';
import { nudged } from './nudged.js';
import { splitSpeakers } from './split-voices.js';
import { switchOptions } from './switch-costs.js';
import { cepstraOption, IN_OVERLAP, voiceSpace } from './voice-space.js';

/** The frames that are decoded at once, among the speakers whom they already hold. */
const PIECE = 2048;

/** Viterbi resegmentation. */
export const frameViterbi = defineStage({
  name: 'frame-viterbi',
  kind: boundariesKind,
  description: "Viterbi resegmentation, by the cosine of each frame's embedding with each speaker's centroid.",
  options: {
    ...switchOptions,
    cepstra: cepstraOption.default(0.25).describe('The weight of the whitened cepstra beside the embedding.'),
    divergence: z
      .number()
      .default(-0.48)
      .describe(
        'First, speakers who do not take turns are joined if the log divergence of their cepstra, less their likeness, is under this.',
      ),
    split: z
      .number()
      .min(0)
      .default(0.04)
      .describe(
        'Last, a speaker whose embeddings fall into two lasting modes that take turns is two, if that gains so many nats a window.',
      ),
    rounds: z.int().min(1).max(10).default(1).describe('How often the centroids are estimated.'),
  },
  slots: { model: slot(featuresKind, 'Frame-level speaker embeddings.') },
  async run(clustered, { switchCost, pauseCost, rounds, cepstra, divergence, split, model }, context) {
    const frames = await context.call(model, clustered.audio);
    const clock = nudged(frames);
    const first = nearestTurns(clustered);
    const labelOf = new Int32Array(frames.shape[0]).fill(-1);
    for (const { start, end, label } of first) labelOf.fill(Number(label), frameAt(clock, start), frameAt(clock, end));
    const spoken = Int32Array.from(labelOf.keys()).filter((t) => labelOf[t] >= 0);
    if (spoken.length === 0) return first;

    const { centre, transform } = voiceSpace(frames, clustered.times, cepstra);
    const costs = Float32Array.from(spoken, (t, i) => (t - 1 === spoken[i - 1] ? switchCost : pauseCost) / frames.step);
    const isSolo = timelineToMask(toTimeline(clustered.times.flat()), clock);
    const pieces = Math.ceil(spoken.length / PIECE);

    const solo = spoken.filter((t) => isSolo[t]);
    const voices = sumsOf(frames, spoken, spoken.map((t) => labelOf[t]), centre, isSolo); // prettier-ignore
    const linked = linkSessions(frames, solo, labelOf, voices, { threshold: divergence, least: clustered.count.min });
    let labels: Int32Array = spoken.map((t) => linked.get(labelOf[t]) ?? labelOf[t]);
    for (let round = 0; round < rounds; round++) {
      // The frames stay as they are, and the centroids go into the space and back.
      const sums = multiply(sumsOf(frames, spoken, labels, centre, isSolo), transform);
      const centroids = multiply(toUnitRows(sums), transpose(transform));
      const next = labels.slice();
      for (let piece = 0; piece < pieces; piece++) {
        const [from, to] = [piece, piece + 1].map((i) => Math.round((i * spoken.length) / pieces));
        const near = [...new Set(labels.subarray(from, to))];
        const scores = multiply(takeRows(frames, spoken.subarray(from, to)), transpose(takeRows(centroids, near)), {
          centre,
        });
        next.set(
          viterbiPath(scores, costs.subarray(from, to)).map((state) => near[state]),
          from,
        );
        await context.progress('resegmenting', (round + piece / pieces) / rounds);
      }
      if (new Set(next).size < clustered.count.min) return round > 0 ? turnsOf(labels) : first;
      labels = next;
    }
    const sums = sumsOf(frames, spoken, labels, centre, isSolo);
    return turnsOf(splitSpeakers({ frames, spoken, isSolo }, labels, sums, { ...clustered.count, threshold: split }));

    function turnsOf(path: Int32Array) {
      const runs: LabelledSegment[] = [];
      for (let i = 1, from = 0; i <= path.length; i++) {
        if (path[i] === path[from] && spoken[i] === spoken[i - 1] + 1) continue;
        runs.push({ ...frameSpan(frames, spoken[from], spoken[i - 1] + 1), label: String(path[from]) });
        from = i;
      }
      return joinTurns(spreadTurns(runs, clustered.speech));
    }
  },
});

/** The sum of each speaker's frames, each less the centre. */
function sumsOf(
  frames: Frames,
  spoken: Int32Array,
  labels: Int32Array,
  centre: Float64Array,
  isSolo: Uint8Array,
): Tensor {
  const {
    data,
    shape: [, width],
  } = frames;
  const centroids = zeros(labels.reduce((a, b) => Math.max(a, b)) + 1, width);
  const sums = centroids.data;
  for (let i = 0; i < spoken.length; i++) {
    const [from, to, weight] = [spoken[i] * width, labels[i] * width, isSolo[spoken[i]] || IN_OVERLAP];
    for (let d = 0; d < width; d++) sums[to + d] += weight * (data[from + d] - centre[d]);
  }
  return centroids;
}
