import { agglomerate, cutTree, defineStage, groupBy, multiply, transpose, zeros, type Merge } from '@diarist/core';
import * as z from 'zod';
import { groupNumbers, mergeByStretches, type Group } from '../groups.js';
import type { Channel } from './channels.js';
import { channelLinkKind } from './link-kind.js';
import { overlapChains } from './overlap-chains.js';

/** The distance of two groups that share a window. Averaged over any number of members, it stays above every real one. */
const APART = 1e12;
/** The most groups that are compared at once. More are first merged in stretches of the recording. */
const MOST_AT_ONCE = 2000;

/** Links channels by average-linkage clustering of their embeddings. */
export const embeddingLink = defineStage({
  name: 'embedding-link',
  kind: channelLinkKind,
  description:
    "Merges channels by the average cosine of their embeddings, and never two of one window. Without embeddings it follows a sound only through the windows' overlap.",
  options: { similarity: z.number().min(-1).max(1).default(0.25).describe('Merging stops under this cosine.') },
  async run(input, { similarity }, context) {
    const { channels } = input;
    const hasEmbeddings = channels.every(({ embedding }) => embedding);
    const countFor = (merges: readonly Merge[]) =>
      merges.filter(({ distance }) => !hasEmbeddings || distance > 1 - similarity).length + 1;
    let groups: Group[] = hasEmbeddings ? channels.map((_, i) => [i]) : overlapChains(input);
    const alone = groups;
    // As far as is right, and far enough to halve it. Stopping early leaves the last choices to when the whole recording is in view.
    const thin = (stretch: readonly Group[]) => {
      const own = mergesOf(stretch, channels);
      return applyMerges(stretch, own, Math.min(MOST_AT_ONCE / 2, Math.max(countFor(own), MOST_AT_ONCE / 20)));
    };
    while (groups.length > MOST_AT_ONCE) groups = await mergeByStretches(groups, MOST_AT_ONCE, thin, context);
    const merges = mergesOf(groups, channels);
    return {
      count: hasEmbeddings ? countFor(merges) : alone.length,
      cut: (count) => groupNumbers(count > groups.length ? alone : applyMerges(groups, merges, count)),
    };
  },
});

/** A channel counts for more the longer it sounds. */
const weightOf = ({ frames }: Channel) => Math.sqrt(frames);

/** The weighted mean of some channels' embeddings. The average cosine of two groups is the product of their means. */
export function meanEmbedding(channels: readonly Channel[]): Float32Array {
  const mean = new Float32Array(channels[0].embedding?.length ?? 0);
  const total = channels.reduce((sum, channel) => sum + weightOf(channel), 0);
  for (const channel of channels) {
    const share = weightOf(channel) / total;
    channel.embedding?.forEach((x, d) => (mean[d] += share * x));
  }
  return mean;
}

function mergesOf(groups: readonly Group[], channels: readonly Channel[]): Merge[] {
  const count = groups.length;
  if (count < 2) return [];
  const members = groups.map((group) => group.map((i) => channels[i]));
  const means = zeros(count, channels[0].embedding?.length ?? 1);
  members.forEach((own, g) => {
    means.data.set(meanEmbedding(own), g * means.shape[1]);
  });
  const distances = multiply(means, transpose(means));
  const { data } = distances;
  for (let i = 0; i < data.length; i++) data[i] = 1 - data[i];
  const places = members.flatMap((own, group) => own.map(({ window }) => ({ window, group })));
  for (const together of groupBy(places, ({ window }) => window).values())
    for (const a of together) for (const b of together) data[a.group * count + b.group] = APART;
  return agglomerate(distances, {
    linkage: 'average',
    weights: members.map((own) => own.reduce((sum, channel) => sum + weightOf(channel), 0)),
  });
}

function applyMerges(groups: readonly Group[], merges: readonly Merge[], count: number): Group[] {
  const labels = cutTree(merges, count);
  return [...groupBy(groups.keys(), (i) => labels[i]).values()].map((own) => own.flatMap((i) => groups[i]));
}
