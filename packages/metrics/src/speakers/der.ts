import { byTime, groupBy, intersection, totalDuration, type LabelledSegment, type Segment } from '@diarist/core';
import { errorRate, tidy, type Metric } from '../metric.js';
import type { Pair } from '../prepare/pair.js';
import { areas, atLeast, levels } from '../rows/levels.js';
import { toRows, toTurns, type Rows } from '../rows/rows.js';
import { sumOverPartners } from '../rows/shared-time.js';
import { mapSides } from '../rows/side.js';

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
    const {
      above: miss,
      below: falseAlarm,
      total: reference,
    } = areas(pair.scored.reference.rows, pair.scored.hypothesis.rows);
    const { partners, shared } = pair.mapping;
    const correct =
      pair.protocol.ownOverlap === 'twice' ? totalDuration(correctSegments(pair)) : sumOverPartners(partners, shared);
    return {
      miss: tidy(miss),
      falseAlarm: tidy(falseAlarm),
      confusion: tidy(reference - miss - correct),
      reference: tidy(reference),
    };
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
  const regions = (rows: Rows, name: (level: number) => ErrorRegion['label']) =>
    toTurns(rows).map(({ start, end, label: level }) => ({ start, end, label: name(level), count: Math.abs(level) }));
  const uneven = regions(levels(reference.rows, hypothesis.rows), (level) => (level > 0 ? 'miss' : 'falseAlarm'));
  // A reference speaker who is neither missed nor correct is confused.
  const missed = uneven.flatMap((region) => Array<Segment>(region.label === 'miss' ? region.count : 0).fill(region));
  const confused = levels(reference.rows, toRows([...missed, ...correctSegments(pair)]));
  return [...uneven, ...regions(confused, () => 'confusion')].sort(byTime);
}

/** Where mapped labels are both active: once for each depth to which both overlap themselves. */
function correctSegments({ scored, mapping: { partners } }: Pair): Segment[] {
  const { reference, hypothesis } = mapSides(scored, ({ rows }) => groupBy(toTurns(rows), ({ label }) => label));
  return [...reference].flatMap(([label, turns]) => {
    const [truth, found] = [turns, hypothesis.get(partners[label]) ?? []].map(toRows);
    const layers = [];
    for (let depth = 1; layers.at(-1)?.length !== 0; depth++) {
      layers.push(intersection(toTurns(atLeast(depth, truth)), toTurns(atLeast(depth, found))));
    }
    return layers.flat();
  });
}
