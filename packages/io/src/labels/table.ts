import { InputError, type Annotation, type LabelledSegment } from '@diarist/core';
import { win32 } from 'node:path';
import { normalizeId, recordingId } from '../files/recording-id.js';
import { formatRows, parseRows } from './delimited.js';
import { forEachLine, parseSegment, parseTime, quote, splitLines } from './lines.js';
import { toMilliseconds } from './milliseconds.js';
import { findLayout } from './table-columns.js';

/**
 * A DESED-style table, with tabs, commas or semicolons and its columns in any order. A row with only a file name is a
 * recording without events. Without a column of file names, the recording is named after the file.
 */
export function parseTable(text: string, name = 'table'): Annotation[] {
  const layout = findLayout(splitLines(text.slice(0, 8192)));
  if (!layout)
    throw new InputError(`${name}: the table has no header with onset and offset, or start and end, in seconds.`);
  const { columns, delimiter, firstLine } = layout;
  if (columns.label < 0)
    throw new InputError(`${name}:${firstLine - 1}: the table has no column called event_label, label or speaker.`);
  const { rows, lineOf } = parseRows(text, name, delimiter, firstLine);
  const endColumn = columns.end >= 0 ? columns.end : columns.duration;
  const cell = (row: readonly string[], column: number) => (column >= 0 && row.at(column)) || '';
  // A comma is a decimal separator unless the table also has decimal points.
  const commas = !rows.some((row) => `${cell(row, columns.start)}${cell(row, endColumn)}`.includes('.'));
  const time = (row: readonly string[], column: number) =>
    commas ? cell(row, column).replace(',', '.') : cell(row, column);

  const found = new Map<string, { id: string; path: string; segments: LabelledSegment[] }>();
  const recordingOf = (path: string) => {
    const id = columns.id < 0 ? recordingId(name) : normalizeId(win32.basename(path));
    const recording = found.get(id) ?? { id, path, segments: [] };
    if (win32.dirname(path) !== win32.dirname(recording.path)) {
      throw new InputError(
        `${quote(path)} and ${quote(recording.path)} would both be the recording "${id}". Rename one.`,
      );
    }
    found.set(id, recording);
    return recording;
  };
  let last: ReturnType<typeof recordingOf> | undefined;

  forEachLine(
    name,
    rows,
    (row) => {
      const [path, start, end, label] = [
        cell(row, columns.id),
        time(row, columns.start),
        time(row, endColumn),
        cell(row, columns.label),
      ];
      const isEmpty = !start && !end && !label;
      if (isEmpty && /^($|#|```)/.test(path)) return;
      if (!path && columns.id >= 0) throw new InputError('the row has no file name.');
      if (last?.path !== path) last = recordingOf(path);
      if (isEmpty) return;
      const segment =
        columns.end >= 0
          ? parseSegment(start, end)
          : { start: parseTime(start, 'start'), end: parseTime(start, 'start') + parseTime(end, 'duration') };
      if (!label) throw new InputError('the row has times but no label.');
      last.segments.push({ start: segment.start, end: segment.end, label });
    },
    lineOf,
  );
  return [...found.values()].map(({ id, segments }) => ({ id, segments }));
}

/** A DESED-style table, with tabs. */
export function formatTable(annotations: readonly Annotation[]): string {
  const rows = annotations.flatMap((annotation) => {
    const events = toMilliseconds(annotation).map(({ start, end, label }) => [
      annotation.id,
      start.toFixed(3),
      end.toFixed(3),
      label,
    ]);
    return events.length > 0 ? events : [[annotation.id, '', '', '']];
  });
  return formatRows([['filename', 'onset', 'offset', 'event_label'], ...rows], '\t');
}
