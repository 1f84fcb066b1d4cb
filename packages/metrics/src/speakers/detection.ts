import { difference, totalDuration, type Timeline } from '@diarist/core';
import { errorRate, tidy, type Metric } from '../metric.js';
import { coveredBy } from '../prepare/levels.js';
import type { Pair } from '../prepare/pair.js';
import { mapSides, mergeOwn } from '../prepare/side.js';

/** Speech detection error: missed and false speech over reference speech, whoever speaks, in the scored time. */
export const speech = detection('speech', ({ scored }) => mapSides(scored, ({ turns }) => coveredBy(turns, 1)));

/** The same for two or more speakers at once. Collars would hide most of it, so they do not apply. */
export const overlap = detection('overlap', ({ evaluated }) => mapSides(evaluated, (side) => coveredBy(mergeOwn(side, true).turns, 2)));

function detection(name: string, find: (pair: Pair) => { reference: Timeline; hypothesis: Timeline }): Metric {
  return {
    headlines: [`${name}Error`],
    measure(pair) {
      const { reference, hypothesis } = find(pair);
      const seconds = (timeline: Timeline) => tidy(totalDuration(timeline));
      return { miss: seconds(difference(reference, hypothesis)), falseAlarm: seconds(difference(hypothesis, reference)), total: seconds(reference) };
    },
    summarize: ({ miss, falseAlarm, total }) => ({
      [`${name}Error`]: errorRate(miss + falseAlarm, total),
      [`${name}Miss`]: tidy(miss),
      [`${name}FalseAlarm`]: tidy(falseAlarm),
      [`${name}Reference`]: tidy(total),
    }),
  };
}
