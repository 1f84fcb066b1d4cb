import { InputError } from '@diarist/core';
import { recordingId } from '../../files/recording-id.js';
import { formatBand, parseBand } from '../band.js';
import { oneLine } from '../lines.js';
import { turnsToWrite } from '../milliseconds.js';
import { listed, sayWhich, type Source } from '../source.js';
import { findColumns } from '../table/columns.js';
import { formatRows } from '../table/delimited.js';
import { cellOf, columnOf, parseGrid } from '../table/grid.js';
import { NAMES, plainName } from '../table/header.js';
import { readRows } from '../table/read-rows.js';
import type { Transcript } from '../transcript.js';

/** What Raven and BirdNET put after the audio's name. */
const ENDING = /(\.Table\.\d+|\.BirdNET)?\.selections?(\.table)?(?=\.\w+$)/i;
/** Raven's own columns: those of a selection, and measurements, which have a unit. */
const OWN = /^(selection|view|channel|(begin|end) .*|.*\(.*\)|notes?|comments?|remarks?|confidence|score|)$/i;

/** A selection is a box, so a segment without a band is written with this one, and read back without it. */
const NO_BAND = { low: 0, high: 8000 };

/** A Raven selection table. The recording is each row's `Begin File`, or else is named after the file. */
export function parseRaven(given: Source): Transcript[] {
  const { header = [], rows, lineOf } = parseGrid(given);
  const at = (name: string) => header.findIndex((cell) => cell.toLowerCase() === name);
  const [selection, offset] = [at('selection'), at('file offset (s)')];
  const file = [at('begin file'), at('begin path')].find((column) => column >= 0) ?? -1;
  // A selection has a row in each view and channel, which all have its times.
  const seen = new Set<string>();
  const keyOf = (row: readonly string[]) =>
    [selection, file, at('begin time (s)'), at('end time (s)')].map((column) => cellOf(row, column)).join('\n');
  const kept = [...rows.keys()].filter((i) => seen.size < seen.add(keyOf(rows[i])).size);
  const all = { header, rows: kept.map((i) => rows[i]), lineOf: (row: number) => lineOf(kept[row]) };

  // The user adds the columns of annotations, under any name, or none.
  const added = header.filter((cell, i) => !OWN.test(cell) && columnOf(all, i).some(Boolean));
  const isKnown = added.some((cell) =>
    [NAMES.speaker, NAMES.label, NAMES.vague].some((own) => own.test(plainName(cell).name)),
  );
  if (added.length > 1 && !isKnown && !given.options.label)
    throw new InputError(`${given.name}: any of ${listed(added)} could be the label. ${sayWhich('label=COLUMN')}`);
  const grid =
    added.length > 0
      ? all
      : { ...all, header: ['label', ...header], rows: all.rows.map((row) => ['selection', ...row]) };
  const options = {
    id: file < 0 ? 'none' : header[file],
    ...(!isKnown && { label: added.at(0) ?? 'label' }),
    ...given.options,
  };
  const source = { ...given, options };
  const columns = findColumns(grid, source);
  const [low, high] = [/^low freq.* \(hz\)$/i, /^high freq.* \(hz\)$/i].map((name) => grid.header.findIndex((cell) => name.test(cell))); // prettier-ignore
  const found = readRows(grid, columns, source, (row) => {
    const box = parseBand(cellOf(row, low), cellOf(row, high));
    return box.band?.low === NO_BAND.low && box.band.high === NO_BAND.high ? {} : box;
  });
  if (columns.id < 0) return found.map((one) => ({ ...one, id: recordingId(given.name.replace(ENDING, '')) }));
  if (offset < 0) {
    if (found.length <= 1) return found;
    throw new InputError(
      `${given.name}: its times run through several files. Add Raven's measurement "File Offset (s)".`,
    );
  }
  // The times run on through a sequence of files, and the offset is the start within one.
  const place = grid.header.indexOf(header[offset]);
  const offsets = readRows(grid, { ...columns, start: place, end: place }, source);
  return found.map((one, i) => ({
    ...one,
    segments: one.segments.map((turn, j) => {
      const { start } = offsets[i].segments[j];
      return { ...turn, start, end: Number((start + turn.end - turn.start).toFixed(9)) };
    }),
  }));
}

const HEADER = ['Selection', 'View', 'Channel', 'Begin Time (s)', 'End Time (s)', 'Low Freq (Hz)', 'High Freq (Hz)', 'Annotation']; // prettier-ignore

/** A Raven selection table. */
export function formatRaven(transcript: Transcript): string {
  const rows = turnsToWrite(transcript).map(({ start, end, label, band = NO_BAND }, i) => [
    ...[i + 1, 'Spectrogram 1', 1],
    ...[start.toFixed(3), end.toFixed(3), ...formatBand(band), oneLine(label)],
  ]);
  return formatRows([HEADER, ...rows], '\t');
}
