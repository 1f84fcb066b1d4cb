import { concatenate, extent, toTimeline, type PackedAnnotation, type Segment, type Timeline } from '@diarist/core';
import type { Protocol } from '../protocol.js';
import { atLeast } from '../rows/levels.js';
import { collarsOf, extentOf, toRows, type Rows } from '../rows/rows.js';
import { mapLabels, type Mapping } from '../rows/shared-time.js';
import { cropSide, mapSides, mergeOwn, retime, toSide, type Side, type Sides } from '../rows/side.js';
import { extendingMarks, marksOfType, nonLexicalZones } from './marks.js';

/** One recording with the protocol applied: all that a metric needs. */
export interface Pair {
  readonly protocol: Protocol;
  /** As they were given. */
  readonly annotations: Record<keyof Sides, PackedAnnotation>;
  readonly uem: Timeline | undefined;
  /** The UEM, or what stands for it. */
  readonly region: Rows;
  /** Inside the region. */
  readonly evaluated: Sides;
  /** Inside the region, and outside the collars and the unscored kinds of region. */
  readonly scored: Sides;
  /** DER's mapping, found when it is first asked for. */
  readonly mapping: Mapping;
}

/** Applies a protocol to one recording. */
export function toPair(
  reference: PackedAnnotation,
  hypothesis: PackedAnnotation,
  uem: Timeline | undefined,
  protocol: Protocol,
): Pair {
  const marks = protocol.marks === 'honour' ? (reference.marks ?? []) : [];
  const given = mapSides({ reference, hypothesis }, ({ packed }) => toSide(packed, protocol.time === 'microseconds'));
  const whole = toRows(uem ?? impliedRegion(given, extendingMarks(marks), reference.duration, protocol));
  const region = marks.length > 0 ? atLeast(1, whole, toRows(marksOfType(marks, 'NOSCORE'))) : whole;

  const count = (side: Side) =>
    protocol.ownOverlap === 'twice' ? side : mergeOwn(side, protocol.touching === 'merge');
  const counted = mapSides(given, count);
  const evaluated = mapSides(counted, (side) => cropSide(side, region));
  const rounded =
    protocol.time === 'milliseconds' ? mapSides(evaluated, (side) => retime(side, toMilliseconds)) : undefined;
  // Rounding can make one label's turns overlap again.
  const timed = rounded ? mapSides(rounded, count) : evaluated;

  // The turns that decide where collars and overlap are.
  const shape = (
    protocol.cutTurns === 'collar' ? (rounded ?? evaluated) : protocol.ownOverlap === 'merge' ? counted : given
  ).reference.rows;
  const unscored = [
    ...collars(shape, given.reference.rows, protocol),
    ...otherRegions(region, shape, protocol),
    ...nonLexicalZones(marks, given.reference.rows),
  ];
  const kept = unscored.length > 0 && atLeast(1, region, concatenate(Float64Array, unscored));
  const scored = kept ? mapSides(timed, (side) => cropSide(side, kept)) : timed;

  let mapping: Mapping | undefined;
  return {
    protocol,
    annotations: { reference, hypothesis },
    uem,
    region,
    evaluated,
    scored,
    get mapping() {
      return (mapping ??= mapLabels(protocol.mapping === 'before' ? timed : scored, scored));
    },
  };
}

function impliedRegion(
  { reference, hypothesis }: Sides,
  marks: readonly Segment[],
  duration = 0,
  protocol: Protocol,
): Timeline {
  const sides = protocol.extent === 'reference' ? [reference] : [reference, hypothesis];
  const spans = [...sides.map(({ rows }) => extentOf(rows, protocol.emptyTurns === 'collar')), ...marks];
  return toTimeline([extent(protocol.extent === 'all' ? [...spans, { start: 0, end: duration }] : spans)]);
}

function collars(shape: Rows, given: Rows, { collar, emptyTurns, time }: Protocol): Rows[] {
  if (collar === 0) return [];
  // A turn that only rounding has emptied keeps its collar.
  const empty = [...(emptyTurns === 'collar' ? [given] : []), ...(time === 'milliseconds' ? [shape] : [])];
  return [collarsOf(shape, collar, false), ...empty.map((rows) => collarsOf(rows, collar, true))];
}

/** The times that have a number of reference speakers which the protocol does not score. */
function otherRegions(region: Rows, turns: Rows, { regions }: Protocol): Rows[] {
  if (regions === 'all') return [];
  const overlap = atLeast(2, turns);
  if (regions === 'overlap') return [atLeast(1, region, overlap)];
  return regions === 'single' ? [overlap, atLeast(1, region, turns)] : [overlap];
}

/** As an RTTM file with three decimals holds it: the start and the duration are each rounded. */
function toMilliseconds({ start, end }: Segment): Segment {
  const [from, length] = [start, end - start].map((time) => Math.round(1000 * Number(time.toFixed(3))));
  return { start: from / 1000, end: (from + length) / 1000 };
}
