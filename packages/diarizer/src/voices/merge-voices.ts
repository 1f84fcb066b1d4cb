import { defineStage, type CountRange, type Kind, type None, type Settings, type Verdict } from '@diarist/core';
import * as z from 'zod';
import { groupNumbers, mergeByStretches, type Group } from '../groups.js';
import type { Sampled } from './sample-voices.js';
import { likeness, voiceprint } from './voiceprint.js';

/** Clusters to be grouped into speakers. */
export interface VoiceInput extends Sampled {
  /** What a segmentation network heard of pairs of them, which are labelled by their indices. */
  readonly verdicts: readonly Verdict[];
  readonly speakers: CountRange;
}

/** Stages that decide which clusters are one speaker, by embedded excerpts of each. */
export const voiceClusteringKind: Kind<VoiceInput, Int32Array> = {
  name: 'voice-clustering',
  description: 'Embedded excerpts of clusters to a speaker for each cluster',
  check: (labels, { voices }) =>
    labels instanceof Int32Array && labels.length === voices.length && !labels.some((label) => label < 0)
      ? undefined
      : `something other than an Int32Array of ${voices.length} labels from 0 up`,
};

const options = {
  threshold: z
    .number()
    .default(0.67)
    .describe(
      'The likeness that merges two clusters, where 1 is one voice and 0 is strangers. Higher finds more speakers.',
    ),
  doubt: z
    .number()
    .min(0)
    .default(0.65)
    .describe(
      'The threshold falls by this over the seconds embedded of each, since a short excerpt resembles nothing much.',
    ),
  hints: z
    .number()
    .min(0)
    .default(0.25)
    .describe('The most that it moves for clusters that the segmentation network heard as one voice, or as two.'),
};

/** The most clusters that are compared at once, before those of each stretch of the recording have been merged. */
const STRETCH = 400;
/** Within a stretch only sure merges are made, so that the rest have the whole recording in view. */
const CAUTION = 0.1;
/** Seconds of hints at which they count half. */
const HINT_PRIOR = 2;

/** Agglomerative clustering by calibrated likeness. No option depends on the embedding. */
export const mergeVoices = defineStage({
  name: 'merge-voices',
  kind: voiceClusteringKind,
  description: 'Merges the two most alike clusters, by a likeness that is calibrated within the recording.',
  options,
  async run(input, settings, context) {
    const alone = input.voices.map((_, i) => [i]);
    const cautious = { ...settings, threshold: settings.threshold + CAUTION };
    const unbounded = { ...input, speakers: { ...input.speakers, max: Infinity } };
    const thin = (stretch: readonly Group[]) => mergeGroups(stretch, unbounded, cautious);
    const groups = alone.length > STRETCH ? await mergeByStretches(alone, STRETCH, thin, context) : alone;
    return groupNumbers(mergeGroups(groups, input, settings));
  },
});

function mergeGroups(
  given: readonly Group[],
  { voices, scale, verdicts, speakers }: VoiceInput,
  { threshold, doubt, hints }: Settings<typeof options, None>,
): Group[] {
  const groups = [...given];
  const count = groups.length;
  const printOf = (members: Group) => voiceprint(members.flatMap((i) => voices[i]), scale); // prettier-ignore
  const prints = groups.map(printOf);
  const [gains, leaning, heard] = [0, 0, 0].map(() => new Float32Array(count * count));
  const cell = (a: number, b: number) => (a < b ? a * count + b : b * count + a);

  const groupOf = new Map(groups.flatMap((members, group) => members.map((member) => [String(member), group])));
  for (const { labels, same, apart } of verdicts) {
    const [a, b] = labels.map((label) => groupOf.get(label));
    if (a === undefined || b === undefined) continue;
    leaning[cell(a, b)] += same - apart;
    heard[cell(a, b)] += same + apart;
  }
  const weigh = (a: number, b: number) => {
    const at = cell(a, b);
    const allowance = doubt / prints[a].seconds + doubt / prints[b].seconds;
    gains[at] =
      likeness(prints[a], prints[b]) + allowance + (hints * leaning[at]) / (heard[at] + HINT_PRIOR) - threshold;
  };
  for (let a = 0; a < count; a++) for (let b = 0; b < a; b++) weigh(a, b);

  const left = [...groups.keys()];
  while (left.length > speakers.min) {
    const [kept, absorbed] = bestPair(gains, count, left);
    if (!(gains[cell(kept, absorbed)] > 0) && left.length <= speakers.max) break;
    left.splice(left.indexOf(absorbed), 1);
    prints[kept] = printOf((groups[kept] = groups[kept].concat(groups[absorbed])));
    for (const other of left.filter((group) => group !== kept)) {
      for (const sums of [leaning, heard]) sums[cell(kept, other)] += sums[cell(absorbed, other)];
      weigh(kept, other);
    }
  }
  return left.map((group) => groups[group]);
}

function bestPair(gains: Float32Array, count: number, left: readonly number[]): [number, number] {
  let [a, b, best] = [left[0], left[1], -Infinity];
  for (let i = 0; i < left.length; i++) {
    for (let j = i + 1, base = left[i] * count; j < left.length; j++)
      if (gains[base + left[j]] > best) [a, b, best] = [left[i], left[j], gains[base + left[j]]];
  }
  return [a, b];
}
