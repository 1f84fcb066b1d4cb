import { crop, extent, toTimeline, type LabelledSegment, type Seconds } from '@diarist/core';
import { toRows, toTurns, type Rows } from '../rows/rows.js';

/** How far md-eval leaves a laugh or a cough unscored to each side, if no word or speaker boundary comes first. */
const NON_LEXICAL_REACH: Seconds = 0.5;

/** The records that stretch md-eval's extent of a reference, as its turns do. */
export function extendingMarks(marks: readonly LabelledSegment[]): LabelledSegment[] {
  return marks.filter(({ label }) => !['NOSCORE', 'NO_RT_METADATA', 'NON-SPEECH'].includes(label));
}

/** The times of the records of one type. */
export function marksOfType(marks: readonly LabelledSegment[], type: string): LabelledSegment[] {
  return marks.filter(({ label, start, end }) => label === type && end > start);
}

/** The times around NON-LEX records that md-eval does not score. */
export function nonLexicalZones(marks: readonly LabelledSegment[], turns: Rows): Rows[] {
  const sounds = toTimeline(marksOfType(marks, 'NON-LEX'));
  if (sounds.length === 0) return [];
  const words = toTimeline(marksOfType(marks, 'LEXEME'));
  const spoken = toTurns(turns).filter(({ start, end }) => end > start);
  const edges = Float64Array.from([
    0,
    Infinity,
    ...[...words, ...spoken].flatMap(({ start, end }) => [start, end]),
  ]).sort();
  const between = Array.from(edges.subarray(1), (end, i) => ({ start: edges[i], end }));
  const zones = sounds.flatMap((sound) => {
    const own = crop(
      [{ ...sound, start: sound.start - NON_LEXICAL_REACH, end: sound.end + NON_LEXICAL_REACH }],
      between,
    );
    const reached = own.filter(
      (part) => part.end > sound.start && part.start < sound.end && crop([part], words).length === 0,
    );
    return [extent([sound, ...reached])];
  });
  return [toRows(zones)];
}
