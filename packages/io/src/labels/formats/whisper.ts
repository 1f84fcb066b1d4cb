import { InputError, SCRIPTS, type Seconds, type Segment } from '@diarist/core';
import { recordingId } from '../../files/recording-id.js';
import { fillTimes } from '../fill-times.js';
import { fields, parseJsonValue, type Fields } from '../json-value.js';
import { forEachLine, parseSegment, parseTime } from '../lines.js';
import type { Source } from '../source.js';
import { entryNumber, readEntries } from '../table/json-rows.js';
import { checkSeconds, perSecond } from '../time-unit.js';
import type { Transcript, Word } from '../transcript.js';
import { readRecordings } from './json.js';

/** Where other tools keep a list of turns. */
const LISTS = ['diarization', 'utterances', 'turns', 'events'];
/** whisper.cpp's tokens that are no text, such as `[_BEG_]` and `[_TT_150]`. */
const SPECIAL = /^(\[_.*\]|<\|.*\|>)$/;
/** With its VAD, whisper.cpp times tokens on a clock without the silences. They then lie further than this from their segment. */
const ASTRAY: Seconds = 1;

type Line = { start?: Seconds; end?: Seconds; label?: string; text: string; words?: Word[] };

const textOf = (value: unknown) => (typeof value === 'string' || typeof value === 'number' ? String(value) : '');

/** The JSON of Whisper, whisperX and whisper.cpp, or another object with a list of turns. The recording is named after the file. */
export function parseWhisper(source: Source): Transcript[] {
  const { text, name, options, forWords } = source;
  const document = fields(parseJsonValue(text, name));
  if ('recordings' in document) return readRecordings(document, name);
  const { segments, transcription, chunks, words } = document;
  // Transformers writes `chunks`, and OpenAI's service lists the words of all segments apart from them.
  const hasOwnWords = Array.isArray(segments) && segments.some((entry) => 'words' in fields(entry));
  if (forWords && Array.isArray(words) && words.length > 0 && !hasOwnWords) {
    const whole = Array.isArray(segments) ? segments.map((entry) => textOf(fields(entry).text).trim()).join(' ') : '';
    return readSegments([{ text: textOf(document.text) || whole, words }], source);
  }
  const others = LISTS.map((key) => document[key] ?? fields(document.output)[key]);
  const list = [segments, transcription, chunks, ...others].find(Array.isArray);
  if (!list) throw new InputError(`${name}: it is not diarist's JSON, nor a list of turns, and has no "segments".`);
  const entries = list.map(fields);
  const isWhisper = forWords
    ? areSegments(entries)
    : list === segments && entries.every((entry) => 'text' in entry && 'start' in entry && 'end' in entry);
  const isOwn = list === transcription || list === chunks || (isWhisper && options.label === undefined);
  return entries.length === 0 || isOwn ? readSegments(entries, source) : readEntries(entries, entryNumber, source);
}

/** Whether entries are a recogniser's segments or words: they have texts or words, and any times are called `start`. */
export function areSegments(entries: readonly Fields[]): boolean {
  const hasText = (entry: Fields) => 'text' in entry || 'word' in entry || Array.isArray(entry.words);
  return (
    entries.every(hasText) &&
    entries.some((entry) => Array.isArray(entry.words) || ('start' in entry && 'end' in entry))
  );
}

/** One recording, from such entries. */
export function readSegments(entries: readonly Fields[], { name, options, forWords }: Source): Transcript[] {
  const isCpp = entries.some((entry) => 'offsets' in entry);
  const timesOf = ({ start, end, offsets, timestamp }: Fields) => {
    const [from, to] = isCpp
      ? [fields(offsets).from, fields(offsets).to]
      : Array.isArray(timestamp)
        ? (timestamp as unknown[])
        : [start, end];
    return [textOf(from).trim(), textOf(to).trim()] as const;
  };
  if (!isCpp && !options.unit) checkSeconds(entries.map(timesOf), false, name);
  const rate = perSecond(isCpp ? 'ms' : (options.unit ?? 's'));
  // An aligner may leave out either time or give it as -1, or put a word just before the start.
  const looseTimes = (entry: Fields): Partial<Segment> => {
    const [start, end] = timesOf(entry).map((time) =>
      Number(time) <= -1 || (!forWords && Number.isNaN(Number(time))) ? '' : Number(time) < 0 ? '0' : time,
    );
    return {
      ...(start && { start: parseTime(start, 'start', rate) }),
      ...(end && { end: parseTime(end, 'end', rate) }),
    };
  };
  const speakerOf = ({ speaker }: Fields) => {
    const label = textOf(speaker).trim().normalize();
    return ['', '?'].includes(label) ? {} : { label };
  };
  // The space in front of a word is kept: it tells how the words join, in languages with and without spaces.
  const wordOf = (word: Fields): Word => ({
    text: textOf(word.word ?? word.text),
    ...looseTimes(word),
    ...speakerOf(word),
  });

  const lines: Line[] = [];
  const readLine = (entry: Fields) => {
    const list = isCpp && forWords ? entry.tokens : entry.words;
    const listed = Array.isArray(list) ? list.map(fields).map(wordOf) : undefined;
    const times = forWords ? looseTimes(entry) : parseSegment(...timesOf(entry), rate);
    const words = isCpp && listed ? tokensOf(listed, times) : listed;
    const start = times.start ?? words?.find((word) => word.start !== undefined)?.start;
    const end = times.end ?? words?.findLast((word) => word.end !== undefined)?.end;
    lines.push({ start, end, ...speakerOf(entry), text: textOf(entry.text ?? entry.word), ...(words && { words }) });
  };
  forEachLine(name, entries, readLine, entryNumber);
  const segments = fillTimes(forWords ? joinParts(lines) : lines).map((line) => ({
    ...line,
    text: forWords ? line.text.trim() : line.text.trim().normalize(),
  }));
  return [{ id: recordingId(name), segments }];
}

function tokensOf(tokens: readonly Word[], { start = 0, end = Infinity }: Partial<Segment>): Word[] | undefined {
  const texts = tokens.filter(({ text }) => !SPECIAL.test(text));
  const isAstray = texts.some((token) => (token.start ?? start) < start - ASTRAY || (token.end ?? end) > end + ASTRAY);
  return isAstray ? undefined : texts.map((token) => ({ ...token, text: token.text.replaceAll('\ufffd', '') }));
}

/** Where most lines begin with a space, one that does not goes on with the word before: `--max-len 1` gives a line to each token. */
function joinParts(lines: readonly Line[]): Line[] {
  const spoken = lines.filter(({ text, words }) => text.trim() || words?.length);
  if (3 * spoken.filter(({ text }) => text.startsWith(' ')).length < spoken.length) return spoken;
  const words: Line[][] = [];
  for (const [i, line] of spoken.entries()) {
    const last = i > 0 ? spoken[i - 1] : undefined;
    const seam = (last?.text.slice(-1) || ' ') + line.text.charAt(0);
    const isPart = /^\S+$/.test(line.text) && !/\s|^[.?!]\p{Lu}/u.test(seam) && !SCRIPTS.unspaced.test(seam);
    if (isPart && last?.label === line.label) words[words.length - 1].push(line);
    else words.push([line]);
  }
  return words.map((parts) => ({
    ...parts[0],
    end: (parts.findLast(({ text }) => /[\p{L}\p{N}]/u.test(text)) ?? parts[0]).end,
    text: parts.map(({ text }) => text).join(''),
    ...(parts[0].words && { words: parts.flatMap((part) => part.words ?? []) }),
  }));
}
