import { assignWords, type Transcript, type Utterance } from '@diarist/core';
import { describe, expect, test } from '@jest/globals';
import { dirname } from 'node:path';
import { scratchFolder } from '../../test/signals.js';
import { TIMED_WORDS, TRANSCRIPTS } from '../../test/transcripts.js';
import { unlessEarlierLabels } from '../files/earlier-labels.js';
import { stamp } from '../files/stamp.js';
import { formatLabels, LABEL_FORMATS, WORD_FORMATS } from './formats.js';
import { formatText } from './formats/text.js';
import { matchTranscripts } from './match-transcripts.js';
import { parseLabels } from './parse-labels.js';
import { parseWords } from './parse-words.js';
import { readWords } from './read-words.js';
import { renameLabels } from './rename-labels.js';

const { save } = scratchFolder();
const alone = { id: 'tea', segments: [{ start: 0, end: 60, label: 'speaker1' }] };
const spoken = async (contents: string | Uint8Array, name: string) =>
  assignWords((await parseWords(contents, name))[0], alone).utterances;
const texts = (lines: readonly Utterance[]) => lines.map(({ text }) => text);
const srt = (...cues: string[]) =>
  cues.map((cue, i) => `${i + 1}\n00:00:0${i},000 --> 00:00:0${i},900\n${cue}\n\n`).join('');

describe('reading', () => {
  test.each(Object.entries(TRANSCRIPTS))('%s gives each word once, with its times', async (name, contents) => {
    const words = (await spoken(contents, name)).flatMap((line): readonly Partial<Utterance>[] => line.words ?? [line]);
    expect(words.map(({ text = '', start = 0, end = 0 }) => `${text.trim()} ${start}-${end}`)).toEqual(TIMED_WORDS);
  });

  test("whisper.cpp's tokens may be parts of a character, but its texts may not", async () => {
    const token = (text: string, from: number) =>
      `\n{ "text": "${text}", "offsets": { "from": ${from}, "to": ${from + 100} } }`;
    const latin = (text: string) => Buffer.from(text).toString('latin1');
    const tokens = [latin('好'), latin('茶').slice(0, 2), latin('茶').slice(2), latin('吗')].map((text, i) =>
      token(text, 100 * i),
    );
    const file = (text: string) =>
      Buffer.from(
        `{ "transcription": [{ "offsets": { "from": 0, "to": 400 }, "text": "${text}", "tokens": [${tokens.join()}\n] }] }`,
        'latin1',
      );
    expect((await spoken(file(latin('好茶吗')), 'a.json'))[0].words?.map(({ text }) => text)).toEqual(['好茶', '吗']);
    await expect(spoken(file('\xe9'), 'a.json')).rejects.toThrow('not UTF-8');
  });

  test('lines with missing or reversed times keep their words', async () => {
    const chunks = [[0, 2], [3, 2.5], [null, null], [5, null]].map((timestamp, i) => ({ timestamp, text: ` line ${i}` })); // prettier-ignore
    const lines = await spoken(JSON.stringify({ chunks }), 'a.json');
    expect(lines.map(({ start, end, text = '' }) => `${text} ${start}-${end}`).join()).toBe(
      'line 0 0-2,line 1 3-3,line 2 2.5-5,line 3 5-5',
    );
  });

  test('speech that looks like a name, an underline or a repeat stays as it is', async () => {
    const cues = [
      'Note: it is hot.',
      'No, no.',
      'No, no.',
      'Note: it is <u>very</u> hot.',
      'Cafe\u0301 then?',
      '水开了\n喝茶吧',
    ];
    expect(texts(await spoken(srt(...cues), 'a.srt'))).toEqual(cues.map((cue) => cue.replace(/<.?u>|\n/g, '')));
    expect(texts(await spoken(srt('Ada: Is it on?', 'Kofi: It is.'), 'a.srt'))).toEqual(['Is it on?', 'It is.']);
  });

  test('turns alone are refused, and silence is not', async () => {
    await expect(spoken('SPEAKER tea 1 0 1 <NA> <NA> a <NA> <NA>\n', 'a.rttm')).rejects.toThrow('turns, but no words');
    expect(await spoken('{"text": "", "segments": []}', 'a.json')).toEqual([]);
  });

  test("of a folder's files for a recording, that with the best times is read, or that with speakers", async () => {
    const files = {
      'a.json': TRANSCRIPTS['whisper.json'],
      'a.txt': 'Is it',
      'a.srt': srt('[Ada]: Is it'),
      'b.en.srt': srt('Tea'),
    };
    const [folder] = Object.entries(files).map(([name, text]) => dirname(save(`folder/${name}`, text)));
    const read = async (labelled: boolean) =>
      [...matchTranscripts(await readWords(folder, { labelled }), ['a', 'b', 'c'])].map(([id, one]) => [
        id,
        ...texts(one.segments),
      ]);
    expect(await read(false)).toEqual([['a', 'Is it on? Yes.'], ['b', 'Tea']]); // prettier-ignore
    expect((await read(true))[0]).toEqual(['a', 'Is it']);
  });
});

describe('writing', () => {
  const long =
    'We took the early train, and it was late again. Nobody minded, since the tea was hot and the view was fine all the way.';
  const list = [...long.split(' '), '<b>&amp;', '-->', '=1+1', '"q"', 'שלום', 'late.'];
  const segments = [
    ...list.map((text, i) => ({ start: i / 2, end: i < list.length - 1 ? (i + 1) / 2 : i / 2, text })),
    { start: 40, end: 40, text: 'Oh.' },
    { start: 70, end: 71, text: 'Past.' },
  ];
  const turns = [[0, 30], [39, 41], [59, 60]].map(([start, end], i) => ({ start, end, label: `speaker${1 + (i % 2)}` })); // prettier-ignore
  const transcript = { id: 'tea', segments };
  const result = assignWords(transcript, { id: 'tea', duration: 60, segments: turns });
  const named = renameLabels(result, new Map([['speaker2', 'A<b>']]));

  test.each(WORD_FORMATS)(
    '%s holds every word with its name, also those without length or past the end',
    async (format) => {
      const [read] = await parseWords(await formatLabels([named], format), `tea${LABEL_FORMATS[format].extension}`);
      const words = (read.utterances ?? read.segments).flatMap(({ label, text = '' }) =>
        text.split(' ').map((word) => [label, word]),
      );
      expect(words).toEqual(segments.map(({ text }) => [text === 'Oh.' ? 'A<b>' : 'speaker1', text]));
    },
  );

  test('the turns are still those of the pipeline, and SegLST has an entry for each word', async () => {
    expect((await parseLabels(await formatLabels([result], 'json'), 'a.json'))[0]).toEqual({
      id: 'tea',
      duration: 60,
      segments: turns,
    });
    const entries = JSON.parse(await formatLabels([result], 'seglst')) as Record<string, unknown>[];
    expect(entries.map(({ start_time: start, end_time: end, words: text }) => ({ start, end, text }))).toEqual(
      segments,
    );
  });

  test.each([
    long,
    '我们坐了早班火车，可是它又晚点了。没有人介意，因为茶是热的，而且一路上的风景都很好看，大家都很高兴。',
  ])('a cue has a length, at most seven seconds and two lines of 42 columns', async (text) => {
    const words = (text === long ? text.split(/(?= )/) : Array.from(text)).map((own, i) => ({
      text: own,
      start: 0.3 * i,
      end: 0.3 * (i + 1),
    }));
    const written = await formatLabels(
      [assignWords({ id: 'a', segments: [{ start: 0, end: 20, text, words }] }, alone)],
      'srt',
    );
    const cues = written.trim().split('\n\n').map((cue) => cue.split('\n').slice(2)); // prettier-ignore
    expect(Math.max(...cues.map((lines) => lines.length))).toBe(2);
    expect(cues.flat().filter((line) => line.replace(/[^ -~]/g, '..').length > 42 || /^[，。]/.test(line))).toEqual([]);
    const [{ segments: read }] = await parseWords(written, 'a.srt');
    expect(
      read.every(({ start, end }, i) => end > start && end <= Math.min(start + 7, read.at(i + 1)?.start ?? 99)),
    ).toBe(true);
    expect(texts(read).join(text === long ? ' ' : '')).toBe(text);
    expect(texts(read).filter((cue = '') => !/[.,。，]$/.test(cue))).toEqual([]);
  });

  test.each(['srt', 'stm', 'textgrid'] as const)('%s holds no control characters', async (format) => {
    const odd = assignWords({ id: 'tea', segments: [{ start: 0, end: 1, text: '\x1b[2Jtea\0' }] }, alone);
    expect(await formatLabels([odd], format)).toMatch(/^(\P{Cc}|\n)*tea(\P{Cc}|\n)*$/u);
  });

  test('plain text has a paragraph for each turn at speaking', () => {
    expect(formatText([named])).toBe(`speaker1: ${list.join(' ')}\n\nA<b>: Oh.\n\nspeaker1: Past.\n`);
  });

  test.each([...WORD_FORMATS, 'text'] as const)(
    'an earlier result in %s is replaced, unless someone has edited it',
    async (format) => {
      const write = (one: Transcript) => (format === 'text' ? formatText([one]) : formatLabels([one], format));
      const [name, earlier] = [
        `out/a${format === 'text' ? '.txt' : LABEL_FORMATS[format].extension}`,
        await write(result),
      ];
      const [objection, fresh] = [
        unlessEarlierLabels({ transcripts: [transcript] }),
        await write(assignWords(transcript, alone)),
      ];
      const written = (text: string) => {
        const path = save(name, text);
        stamp(path, text, 'found');
        return path;
      };
      expect(await objection(written(earlier), fresh)).toBeUndefined();
      expect(await objection(written(earlier.replaceAll('train', 'tram')), fresh)).toBeDefined();
      expect(await objection(written(await write(named)), fresh)).toContain('holds');
      expect(await unlessEarlierLabels()(written(earlier))).toContain('holds');
    },
  );
});
