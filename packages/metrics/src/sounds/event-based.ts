import { byTime, groupBy, type LabelledSegment } from '@diarist/core';
import { mapSides } from '../rows/side.js';
import type { Protocol } from '../protocol.js';
import { fromCounts } from './detection-counts.js';

/** sed_eval's event-based scores: an event is found if one of its class starts and ends within the tolerances. */
export const eventBased = fromCounts('event', (events, { protocol }) => {
  const sorted = mapSides(events, (side) => side.toSorted(byTime));
  const { reference, hypothesis } = mapSides(sorted, (side) => groupBy(side, ({ label }) => label));
  const matched = new Set<LabelledSegment>();
  const classes = new Map(
    [...new Set([...reference.keys(), ...hypothesis.keys()])].map((label) => {
      const [truth, found] = [reference.get(label) ?? [], hypothesis.get(label) ?? []];
      const pairs = matchEvents(truth, found, protocol);
      for (const event of pairs.flat()) matched.add(event);
      return [label, { reference: truth.length, hypothesis: found.length, correct: pairs.length }];
    }),
  );
  const left = mapSides(sorted, (side) => side.filter((event) => !matched.has(event)));
  return { classes, substitutions: matchEvents(left.reference, left.hypothesis, protocol).length };
});

/** The most pairs that can be made of sorted events within the tolerances, by breadth-first augmenting paths. */
function matchEvents(
  reference: readonly LabelledSegment[],
  hypothesis: readonly LabelledSegment[],
  { tolerance, offsetShare }: Protocol,
) {
  let first = 0;
  const candidates = reference.map(({ start, end }) => {
    while (first < hypothesis.length && start - hypothesis[first].start > tolerance) first++;
    const near: number[] = [];
    for (let j = first; j < hypothesis.length && hypothesis[j].start - start <= tolerance; j++) {
      if (Math.abs(end - hypothesis[j].end) <= Math.max(tolerance, offsetShare * (end - start))) near.push(j);
    }
    return near;
  });

  const ownerOf = new Int32Array(hypothesis.length).fill(-1);
  const partnerOf = new Int32Array(reference.length).fill(-1);
  const reachedFrom = new Int32Array(hypothesis.length);
  const searchedBy = new Int32Array(hypothesis.length).fill(-1);
  const findFree = (root: number) => {
    const queue = [root];
    for (const i of queue) {
      for (const j of candidates[i]) {
        if (searchedBy[j] === root) continue;
        [searchedBy[j], reachedFrom[j]] = [root, i];
        if (ownerOf[j] < 0) return j;
        queue.push(ownerOf[j]);
      }
    }
    return -1;
  };
  for (let root = 0; root < reference.length; root++) {
    for (let j = findFree(root); j >= 0;) {
      const i = (ownerOf[j] = reachedFrom[j]);
      [partnerOf[i], j] = [j, partnerOf[i]];
    }
  }
  return reference.flatMap((event, i) => (partnerOf[i] < 0 ? [] : [[event, hypothesis[partnerOf[i]]]]));
}
