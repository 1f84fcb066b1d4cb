import { difference, extent, intersection, toTimeline, type Annotation, type Segment, type Timeline } from '@diarist/core';
import type { Protocol } from '../protocol.js';
import { coveredBy } from './levels.js';
import { extendingMarks, marksOfType, nonLexicalZones } from './marks.js';
import { mapLabels, type Mapping } from './shared-time.js';
import { cropSide, mapSides, mergeOwn, retime, toSide, type Side, type Sides } from './side.js';

/** One recording with the protocol applied: all that a metric needs. */
export interface Pair {
  readonly protocol: Protocol;
  /** As they were given. */
  readonly annotations: { readonly reference: Annotation; readonly hypothesis: Annotation };
  readonly uem: Timeline | undefined;
  /** The UEM, or what stands for it. */
  readonly region: Timeline;
  /** Inside the region. */
  readonly evaluated: Sides;
  /** Inside the region, and outside the collars and the unscored kinds of region. */
  readonly scored: Sides;
  /** DER's mapping, found when it is first asked for. */
  readonly mapping: Mapping;
}

/** Applies a protocol to one recording. */
export function toPair(reference: Annotation, hypothesis: Annotation, uem: Timeline | undefined, protocol: Protocol): Pair {
  const marks = protocol.marks === 'honour' ? (reference.marks ?? []) : [];
  const given = mapSides({ reference, hypothesis }, ({ segments }) => toSide(segments, protocol.time === 'microseconds'));
  const whole = uem ?? toTimeline([impliedRegion(given, extendingMarks(marks), reference.duration, protocol)]);
  const region = difference(whole, toTimeline(marksOfType(marks, 'NOSCORE')));

  const count = (side: Side) => (protocol.ownOverlap === 'twice' ? side : mergeOwn(side, protocol.touching === 'merge'));
  const counted = mapSides(given, count);
  const evaluated = mapSides(counted, (side) => cropSide(side, region));
  const rounded = protocol.time === 'milliseconds' ? mapSides(evaluated, (side) => retime(side, toMilliseconds)) : undefined;
  // Rounding can make one label's turns overlap again.
  const timed = rounded ? mapSides(rounded, count) : evaluated;

  // The turns that decide where collars and overlap are.
  const shape = protocol.cutTurns === 'collar' ? (rounded ?? evaluated).reference : protocol.ownOverlap === 'merge' ? counted.reference : given.reference;
  const unscored = [...collars(shape, given.reference, protocol), ...nonLexicalZones(marks, given.reference.turns)];
  const kept = byRegions(difference(region, toTimeline(unscored)), shape, protocol);
  const scored = unscored.length === 0 && protocol.regions === 'all' ? timed : mapSides(timed, (side) => cropSide(side, kept));
  let mapping: Mapping | undefined;
  return { protocol, annotations: { reference, hypothesis }, uem, region, evaluated, scored, get mapping() { return (mapping ??= mapLabels(protocol.mapping === 'before' ? timed : scored, scored)); } };
}

function impliedRegion({ reference, hypothesis }: Sides, marks: readonly Segment[], duration = 0, protocol: Protocol): Segment {
  const turns = [...reference.turns, ...marks, ...(protocol.extent === 'reference' ? [] : hypothesis.turns)];
  const span = extent(protocol.emptyTurns === 'collar' ? turns : turns.filter(({ start, end }) => end > start));
  return protocol.extent === 'all' ? { start: Math.min(0, span.start), end: Math.max(duration, span.end) } : span;
}

function collars(shape: Side, given: Side, { collar, emptyTurns }: Protocol): Segment[] {
  if (collar === 0) return [];
  const edges: number[] = [];
  for (const { start, end } of shape.turns) if (end > start) edges.push(start, end);
  if (emptyTurns === 'collar') for (const { start, end } of given.turns) if (end === start) edges.push(start);
  // Rounding lets two collars that should meet do so, with no sliver of scored time between them.
  const round = (time: number) => Math.round(time * 1e9) / 1e9;
  return Array.from(Float64Array.from(edges).sort(), (edge) => ({ start: round(edge - collar), end: round(edge + collar) }));
}

function byRegions(region: Timeline, { turns }: Side, { regions }: Protocol): Timeline {
  if (regions === 'all') return region;
  const overlap = coveredBy(turns, 2);
  if (regions === 'overlap') return intersection(region, overlap);
  return difference(regions === 'single' ? intersection(region, toTimeline(turns)) : region, overlap);
}

/** As an RTTM file with three decimals holds it: the start and the duration are each rounded. */
function toMilliseconds({ start, end }: Segment): Segment {
  const [from, length] = [start, end - start].map((time) => Math.round(1000 * Number(time.toFixed(3))));
  return { start: from / 1000, end: (from + length) / 1000 };
}
