import { InputError } from '@diarist/core';
import { recordingId } from '../../files/recording-id.js';
import { formatBand, parseBand } from '../band.js';
import { forEachLine, oneLine, parseSegment, splitLines } from '../lines.js';
import { turnsToWrite } from '../milliseconds.js';
import type { Source } from '../source.js';
import { hasBracketedNames, isProse, takeNames } from '../speaker-names.js';
import { checkSeconds, perSecond } from '../time-unit.js';
import type { Transcript, Utterance } from '../transcript.js';

/** Audacity's label track: start, end and label on each line. The recording is named after the file. */
export function parseAudacity(source: Source): Transcript[] {
  const { text, name, options } = source;
  const lines = splitLines(text).map((line, i, all) => {
    // A spreadsheet's error in the place of a start, such as #REF!, is no comment.
    if (/^\s*($|\\|#(?![A-Z]\S*\t[\d#])|```)/.test(line)) return undefined;
    const [, start = '', end = '', rest = ''] = /^(\S+)\s+(\S+)\s*(.*)$/s.exec(line.trim()) ?? [];
    // A line that begins with a backslash holds the frequencies of the label above.
    const [, low, high] = /^\s*\\\s+(\S+)\s+(\S+)/.exec(all.at(i + 1) ?? '') ?? [];
    // Audacity writes the decimal separator of the user's language.
    const times = [start.replace(',', '.'), end.replace(',', '.')] as const;
    return { times, text: rest.normalize(), box: parseBand(low, high) };
  });
  const filled = lines.filter((line) => line !== undefined);
  if (!options.unit)
    checkSeconds(
      filled.map(({ times }) => times),
      false,
      name,
    );
  const texts = filled.map((line) => line.text);
  const areWords =
    options.label !== 'text' && (hasBracketedNames(texts) || (new Set(texts).size > 1 && isProse(texts)));

  const segments: Utterance[] = [];
  forEachLine(name, lines, (line) => {
    if (!line) return;
    if (!line.times[0]) throw new InputError('a label needs a start and an end.');
    if (/\t[\d.,]+\t/.test(line.text)) throw new InputError('the line holds two labels. A line break is missing.');
    const { start, end } = parseSegment(...line.times, perSecond(options.unit ?? 's'));
    segments.push({ start, end, ...(areWords ? { text: line.text } : { label: line.text }), ...line.box });
  });
  return [{ id: recordingId(name), segments: areWords ? takeNames(segments, source) : segments }];
}

/** Audacity's label track. */
export function formatAudacity(annotation: Transcript): string {
  return turnsToWrite(annotation)
    .flatMap(({ start, end, label, band }) => [
      [start.toFixed(3), end.toFixed(3), oneLine(label)],
      ...(band ? [['\\', ...formatBand(band)]] : []),
    ])
    .map((cells) => `${cells.join('\t')}\n`)
    .join('');
}
