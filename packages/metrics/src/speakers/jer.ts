import { assign } from '@diarist/core';
import type { Metric } from '../metric.js';
import { labelDurations, mapSides, mergeOwn } from '../prepare/side.js';
import { inFrames } from './in-frames.js';
import { sharedTime } from '../prepare/shared-time.js';

/** Jaccard error rate: the mean, over the reference speakers of all recordings, of 1 - intersection / union. */
export const jer: Metric = {
  headlines: ['jer'],
  measure(pair) {
    const ownMapping = pair.protocol.jer === 'jaccard';
    const present = mapSides(ownMapping ? pair.evaluated : pair.scored, ({ turns }) => new Set(turns.map(({ label }) => label)).size);
    const sides = ownMapping ? inFrames(pair) : mapSides(pair.scored, (side) => mergeOwn(side, true));
    const durations = mapSides(sides, labelDurations);
    const { data, shape } = sharedTime(sides);
    const jaccard = data.map((both, i) => both && both / (durations.reference[Math.floor(i / shape[1])] + durations.hypothesis[i % shape[1]] - both));
    const partners = ownMapping ? assign({ data: jaccard, shape }) : pair.mapping.partners;
    const matched = partners.reduce((sum, partner, label) => sum + (partner < 0 ? 0 : jaccard[label * shape[1] + partner]), 0);
    return { error: Math.max(0, present.reference - matched), speakers: present.reference, found: present.hypothesis };
  },
  summarize: ({ error, speakers, found }) => ({ jer: speakers > 0 ? error / speakers : Number(found > 0) }),
};
