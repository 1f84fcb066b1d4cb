import { InputError, type Annotation, type LabelledSegment } from '@diarist/core';
import { normalizeId, recordingId, rttmField } from '../files/recording-id.js';
import { forEachLine, parseTime, quote, splitLines } from './lines.js';
import { toMilliseconds } from './milliseconds.js';

/** The record types of NIST's Rich Transcription evaluations. */
export const RECORD_TYPE = /^(SPEAKER|SPKR-INFO|SEGMENT|NOSCORE|NO_RT_METADATA|LEXEME|NON-LEX|NON-SPEECH|FILLER|EDIT|IP|SU|CB|A\/P)(?=\s|$)/i;

interface Draft extends Annotation {
  readonly segments: LabelledSegment[];
  marks?: LabelledSegment[];
}

/** An annotation for each recording and channel in an RTTM file. One without records is named after the file. */
export function parseRttm(text: string, name = 'RTTM'): Annotation[] {
  const found = new Map<string, Draft>();
  let [lastId, lastChannel] = ['', ''];
  let current: Draft | undefined;
  forEachLine(name, splitLines(text), (line) => {
    const fields = line.trim().split(/\s+/);
    const type = fields[0] === 'SPEAKER' ? 'SPEAKER' : recordType(fields);
    if (!type) return;
    if (fields.length < 8) throw new InputError(`a ${type} record needs 8 to 10 fields, and this has ${fields.length}.`);
    if (!current || fields[1] !== lastId || fields[2] !== lastChannel) {
      [, lastId, lastChannel] = fields;
      const [id, channel] = [normalizeId(lastId), lastChannel.toLowerCase()];
      current = found.get(`${id} ${channel}`) ?? { id, channel, segments: [] };
      found.set(`${id} ${channel}`, current);
    }
    if (type === 'SPEAKER') current.segments.push(parseTurn(fields));
    else if (!Number.isNaN(Number(fields[3]))) (current.marks ??= []).push(parseMark(fields, type));
  });
  return found.size > 0 ? [...found.values()] : [{ id: recordingId(name), segments: [] }];
}

/** Undefined for a line to pass over. A mistyped SPEAKER is refused, since passing over it would lose a turn. */
function recordType(fields: readonly string[]): string | undefined {
  if (/^($|[#;])/.test(fields[0])) return undefined;
  if (RECORD_TYPE.test(fields[0])) return fields[0].toUpperCase();
  throw new InputError(`${quote(fields[0])} is not an RTTM record type. A turn begins with SPEAKER, and a comment with ";;".`);
}

function parseTurn(fields: readonly string[]): LabelledSegment {
  const start = parseTime(fields[3], 'start');
  const end = start + parseTime(fields[4], 'duration');
  if (fields.length === 8 || fields[8] === '<NA>') return { start, end, label: fields[7] };
  const confidence = Number(fields[8]);
  if (Number.isFinite(confidence)) return { start, end, label: fields[7], confidence };
  if (/^(<na>|na|-|[#;].*)$/i.test(fields[8])) return { start, end, label: fields[7] };
  throw new InputError(`${quote(fields[8])} stands where a confidence or <NA> should. A speaker's name cannot hold a space.`);
}

function parseMark(fields: readonly string[], label: string): LabelledSegment {
  const start = parseTime(fields[3], 'start');
  return { start, end: Number.isNaN(Number(fields[4])) ? start : start + parseTime(fields[4], 'duration'), label };
}

/** Ten-field RTTM. Spaces in ids and labels become underscores. */
export function formatRttm(annotations: readonly Annotation[]): string {
  const lines = annotations.flatMap((annotation) => {
    const head = `SPEAKER ${rttmField(annotation.id)} ${annotation.channel ?? 1}`;
    return toMilliseconds(annotation).map(({ start, end, label, confidence }) => {
      const times = `${start.toFixed(3)} ${(end - start).toFixed(3)}`;
      return `${head} ${times} <NA> <NA> ${rttmField(label) || '_'} ${confidence?.toFixed(3) ?? '<NA>'} <NA>\n`;
    });
  });
  return lines.join('');
}
