import { errorRate, tidy, type Metric } from '../metric.js';
import { areas, atLeast } from '../rows/levels.js';
import type { Rows } from '../rows/rows.js';
import type { Pair } from '../prepare/pair.js';
import { mapSides, mergeOwn } from '../rows/side.js';

/** Speech detection error: missed and false speech over reference speech, whoever speaks, in the scored time. */
export const speech = detection('speech', ({ scored }) => mapSides(scored, ({ rows }) => atLeast(1, rows)));

/** The same for two or more speakers at once. Collars would hide most of it, so they do not apply. */
export const overlap = detection('overlap', ({ evaluated }) =>
  mapSides(evaluated, (side) => atLeast(2, mergeOwn(side).rows)),
);

function detection(name: string, find: (pair: Pair) => { reference: Rows; hypothesis: Rows }): Metric {
  return {
    headlines: [`${name}Error`],
    measure(pair) {
      const { reference, hypothesis } = find(pair);
      const { above, below, total } = areas(reference, hypothesis);
      return { miss: tidy(above), falseAlarm: tidy(below), total: tidy(total) };
    },
    summarize: ({ miss, falseAlarm, total }) => ({
      [`${name}Error`]: errorRate(miss + falseAlarm, total),
      [`${name}Miss`]: tidy(miss),
      [`${name}FalseAlarm`]: tidy(falseAlarm),
      [`${name}Reference`]: tidy(total),
    }),
  };
}
