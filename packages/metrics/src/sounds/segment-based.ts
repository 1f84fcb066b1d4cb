import { intersection, timelinesByLabel, totalDuration } from '@diarist/core';
import { areas } from '../rows/levels.js';
import { toRows } from '../rows/rows.js';
import { mapSides } from '../rows/side.js';
import { fromCounts } from './detection-counts.js';

/** sed_eval's segment-based scores: a class is active in each cell of a grid that any of its events touches. */
export const segmentBased = fromCounts('segment', (events, { protocol: { segment } }) => {
  const { reference, hypothesis } = mapSides(events, (side) =>
    timelinesByLabel(
      side.map(({ start, end, label }) => ({
        start: Math.floor(start / segment),
        end: Math.ceil(end / segment),
        label,
      })),
    ),
  );
  const classes = new Map(
    [...new Set([...reference.keys(), ...hypothesis.keys()])].map((label) => {
      const [truth, found] = [reference.get(label) ?? [], hypothesis.get(label) ?? []];
      return [
        label,
        {
          reference: totalDuration(truth),
          hypothesis: totalDuration(found),
          correct: totalDuration(intersection(truth, found)),
        },
      ];
    }),
  );
  const { above: deletions, total } = areas(
    toRows([...reference.values()].flat()),
    toRows([...hypothesis.values()].flat()),
  );
  const substitutions = [...classes.values()].reduce((left, { correct }) => left - correct, total - deletions);
  return { classes, substitutions };
});
