import { groupBy, type Seconds } from '@diarist/core';
import { addUp, errorRate, tidy } from '../metric.js';
import type { Pair } from '../prepare/pair.js';
import { labelDurations, mapSides, mergeOwn } from '../rows/side.js';
import { sharedTime } from '../rows/shared-time.js';

/** Names the group of a reference label in a recording. */
export type Grouping = (label: string, id: string) => string;

/** The errors of one group of reference labels. */
export interface GroupScore {
  /** Null for the hypothesis labels that are mapped to none. */
  readonly group: string | null;
  readonly miss: Seconds;
  readonly falseAlarm: Seconds;
  readonly reference: Seconds;
  readonly missRate: number;
  readonly falseAlarmRate: number;
}

type LabelErrors = Pick<GroupScore, 'group'> & {
  readonly seconds: Record<'miss' | 'falseAlarm' | 'reference', Seconds>;
};

/**
 * Holds each reference label against the one hypothesis label that it is mapped to, as Werning and Haeb-Umbach do per
 * output channel. There is no confusion: it is a miss of one label and a false alarm of another.
 */
export function labelErrors(pair: Pair, id: string, groupOf: Grouping): LabelErrors[] {
  const sides = mapSides(pair.scored, mergeOwn);
  const { reference, hypothesis } = mapSides(sides, labelDurations);
  const { data, shape } = sharedTime(sides);
  const mapped = new Set(pair.mapping.partners);
  const spare = hypothesis.reduce((sum, time, label) => sum + (mapped.has(label) ? 0 : time), 0);
  const errors = Array.from(pair.mapping.partners, (partner, label) => {
    const [both, found] = partner < 0 ? [0, 0] : [data[label * shape[1] + partner], hypothesis[partner]];
    const seconds = { miss: reference[label] - both, falseAlarm: found - both, reference: reference[label] };
    return { group: groupOf(sides.reference.labels[label], id), seconds };
  });
  return spare > 0 ? [...errors, { group: null, seconds: { miss: 0, falseAlarm: spare, reference: 0 } }] : errors;
}

/** The labels' errors added up by group, sorted by name. */
export function poolGroups(errors: readonly LabelErrors[]): GroupScore[] {
  const scores = [...groupBy(errors, ({ group }) => group)].map(([group, items]) => {
    const sums = addUp(items.map(({ seconds }) => seconds));
    const [miss, falseAlarm, reference] = [sums.miss, sums.falseAlarm, sums.reference].map(tidy);
    return {
      group,
      miss,
      falseAlarm,
      reference,
      missRate: errorRate(miss, reference),
      falseAlarmRate: errorRate(falseAlarm, reference),
    };
  });
  return scores.sort((a, b) => (a.group === null || (b.group !== null && a.group > b.group) ? 1 : -1));
}
