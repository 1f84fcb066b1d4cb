import { defineStage } from '@diarist/core';
import * as z from 'zod';
import { selectKind } from '../kinds.js';

/** Takes the first partition whose clusters are all far enough apart. */
export const stopDistance = defineStage({
  name: 'stop-distance',
  kind: selectKind,
  description: 'The first partition whose clusters are all far enough apart.',
  options: {
    threshold: z.number().default(-0.5).describe('The distance that two speakers are apart. Lower finds more speakers.'),
    crowding: z.number().min(0).default(0.2).describe('How much the threshold falls for each doubling of the clusters, since the nearest of many voices are nearer.'),
  },
  run: ({ candidates }, { threshold, crowding }) =>
    candidates.find(({ partition, distance }) => distance > threshold - crowding * Math.log2(partition.count / 2)) ??
    candidates[candidates.length - 1],
});
