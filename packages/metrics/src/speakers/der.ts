import { byTime, intersection, totalDuration, type LabelledSegment, type Segment } from '@diarist/core';
import { errorRate, tidy, type Metric } from '../metric.js';
import { coveredBy, sweep } from '../prepare/levels.js';
import type { Pair } from '../prepare/pair.js';
import { turnsByLabel } from '../prepare/side.js';

/** A stretch of one kind of error. Its length times its count is its share of that error's seconds. */
export interface ErrorRegion extends LabelledSegment {
  readonly label: 'miss' | 'falseAlarm' | 'confusion';
  /** How many speakers are wrong at once. */
  readonly count: number;
}

/**
 * Diarization error rate. With R reference and H hypothesis speakers at an instant, of which K are mapped to each other,
 * miss is max(0, R - H), false alarm is max(0, H - R), and confusion is min(R, H) - K.
 */
export const der: Metric = {
  headlines: ['der'],
  measure(pair) {
    let [miss, falseAlarm] = [0, 0];
    sweep(pair.scored.reference.turns, pair.scored.hypothesis.turns, (start, end, level) => {
      if (level > 0) miss += level * (end - start);
      else falseAlarm -= level * (end - start);
    });
    const { partners, shared } = pair.mapping;
    const correct =
      pair.protocol.ownOverlap === 'twice'
        ? totalDuration(correctSegments(pair))
        : partners.reduce((sum, partner, label) => sum + (partner < 0 ? 0 : shared.data[label * shared.shape[1] + partner]), 0);
    const reference = totalDuration(pair.scored.reference.turns);
    return { miss: tidy(miss), falseAlarm: tidy(falseAlarm), confusion: tidy(reference - miss - correct), reference: tidy(reference) };
  },
  summarize: ({ miss, falseAlarm, confusion, reference }) => ({
    der: errorRate(miss + falseAlarm + confusion, reference),
    miss: tidy(miss),
    falseAlarm: tidy(falseAlarm),
    confusion: tidy(confusion),
    reference: tidy(reference),
    missRate: errorRate(miss, reference),
    falseAlarmRate: errorRate(falseAlarm, reference),
    confusionRate: errorRate(confusion, reference),
  }),
};

/** Where the errors are, sorted. Regions of different kinds may overlap. */
export function errorRegions(pair: Pair): ErrorRegion[] {
  const { reference, hypothesis } = pair.scored;
  const regions: ErrorRegion[] = [];
  const add = (label: ErrorRegion['label'], start: number, end: number, count: number) => {
    const last = regions.at(-1);
    if (last?.label === label && last.end === start && last.count === count) regions[regions.length - 1] = { ...last, end };
    else regions.push({ start, end, label, count });
  };
  // A reference speaker who is neither missed nor correct is confused.
  const explained = correctSegments(pair);
  sweep(reference.turns, hypothesis.turns, (start, end, level) => {
    add(level > 0 ? 'miss' : 'falseAlarm', start, end, Math.abs(level));
    for (let i = 0; i < level; i++) explained.push({ start, end });
  });
  sweep(reference.turns, explained, (start, end, level) => {
    add('confusion', start, end, level);
  });
  return regions.sort(byTime);
}

/** Where mapped labels are both active: once for each depth to which both overlap themselves. */
function correctSegments({ scored, mapping: { partners } }: Pair): Segment[] {
  const hypothesis = turnsByLabel(scored.hypothesis);
  return turnsByLabel(scored.reference).flatMap((turns, label) => {
    const layers = [];
    for (let depth = 1; partners[label] >= 0; depth++) {
      const both = intersection(coveredBy(turns, depth), coveredBy(hypothesis[partners[label]], depth));
      if (both.length === 0) break;
      layers.push(both);
    }
    return layers.flat();
  });
}
