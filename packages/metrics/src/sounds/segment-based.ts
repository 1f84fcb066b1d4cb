import { intersection, timelinesByLabel, totalDuration } from '@diarist/core';
import { sweep } from '../prepare/levels.js';
import { mapSides } from '../prepare/side.js';
import { fromCounts } from './detection-counts.js';

/** sed_eval's segment-based scores: a class is active in each cell of a grid that any of its events touches. */
export const segmentBased = fromCounts('segment', (events, { protocol: { segment } }) => {
  const { reference, hypothesis } = mapSides(events, (side) =>
    timelinesByLabel(side.map(({ start, end, label }) => ({ start: Math.floor(start / segment), end: Math.ceil(end / segment), label }))),
  );
  const classes = new Map(
    [...new Set([...reference.keys(), ...hypothesis.keys()])].map((label) => {
      const [truth, found] = [reference.get(label) ?? [], hypothesis.get(label) ?? []];
      return [label, { reference: totalDuration(truth), hypothesis: totalDuration(found), correct: totalDuration(intersection(truth, found)) }];
    }),
  );
  let substitutions = 0;
  for (const counts of classes.values()) substitutions += counts.reference - counts.correct;
  sweep([...reference.values()].flat(), [...hypothesis.values()].flat(), (start, end, level) => {
    substitutions -= Math.max(0, level) * (end - start);
  });
  return { classes, substitutions };
});
