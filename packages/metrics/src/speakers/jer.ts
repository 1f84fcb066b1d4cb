import { assign } from '@diarist/core';
import type { Metric } from '../metric.js';
import { labelDurations, labelsHeard, mapSides, mergeOwn } from '../rows/side.js';
import { inFrames } from './in-frames.js';
import { sharedTime, sumOverPartners } from '../rows/shared-time.js';

/** Jaccard error rate: the mean, over the reference speakers of all recordings, of 1 - intersection / union. */
export const jer: Metric = {
  headlines: ['jer'],
  measure(pair) {
    const ownMapping = pair.protocol.jer === 'jaccard';
    const present = mapSides(ownMapping ? pair.evaluated : pair.scored, labelsHeard);
    const sides = ownMapping ? inFrames(pair) : mapSides(pair.scored, mergeOwn);
    const durations = mapSides(sides, labelDurations);
    const { data, shape } = sharedTime(sides);
    const jaccard = data.map(
      (both, i) =>
        both && both / (durations.reference[Math.floor(i / shape[1])] + durations.hypothesis[i % shape[1]] - both),
    );
    const partners = ownMapping ? assign({ data: jaccard, shape }) : pair.mapping.partners;
    const matched = sumOverPartners(partners, { data: jaccard, shape });
    return { error: Math.max(0, present.reference - matched), speakers: present.reference, found: present.hypothesis };
  },
  summarize: ({ error, speakers, found }) => ({ jer: speakers > 0 ? error / speakers : Number(found > 0) }),
};
