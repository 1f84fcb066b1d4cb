import { agglomerate, cutTree, defineStage, type Tensor } from '@diarist/core';
import * as z from 'zod';
import { startKind } from '../kinds.js';
import { nearestPieces } from './evidence.js';

/** The first clusters, by Ward's method over the segments. There are more of them than there can be speakers. */
export const wardStart = defineStage({
  name: 'ward-start',
  kind: startKind,
  description: "Ward's clustering of the segments, cut at more clusters than there can be speakers.",
  options: {
    seconds: z.number().positive().default(2.5).describe('Seconds of speech for each cluster, at least.'),
    growth: z
      .number()
      .positive()
      .default(1.1)
      .describe('Clusters for each square root of a second of speech, at most.'),
  },
  run({ evidence: { blocks, segments, similarity, step }, speakers }, { seconds, growth }) {
    const speech = step * blocks.reduce((sum, { first, end }) => sum + end - first, 0);
    const count = Math.max(speakers.min, Math.round(Math.min(speech / seconds, growth * Math.sqrt(speech))));
    const labels = cutTree(agglomerate(toDistances(similarity), { linkage: 'ward' }), count);
    return nearestPieces(blocks, segments).map((segment) => labels[segment]);
  },
});

function toDistances({ data, shape }: Tensor): Tensor {
  const distances = data.slice();
  for (let i = 0; i < distances.length; i++) distances[i] = 1 - distances[i];
  return { data: distances, shape };
}
