import { readFileSync } from 'node:fs';
import { describe, expect, test } from '@jest/globals';
import { dirname } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expected, lines, summary, TURNS } from '../../test/labels.js';
import { scratchFolder } from '../../test/signals.js';
import { formatWav } from '../audio/format-wav.js';
import { formatLabels, LABEL_FORMATS, type LabelFormat } from './formats.js';
import { parseTranscripts } from './parse-labels.js';
import { readLabels, readTranscripts } from './read-labels.js';
import { LABEL_READERS } from './readers.js';
import { parseReadOptions } from './source.js';
import type { Transcript } from './transcript.js';

const { save } = scratchFolder();
const rttm = (who = '{who} <NA> <NA>', id = 'tea') => lines(`SPEAKER ${id} 1 {a} {d} <NA> <NA> ${who}`);
const vtt = (cue: string) => `WEBVTT\n${lines(`\n{ca} --> {cb}\n${cue}`)}`;
const srt = (cue: string) => lines(`{n}\n{ca} --> {cb}\n${cue}\n`).replace(/(?<=:\d\d)\./g, ',');
const list = (entry: string) => `[${lines(`{ ${entry} }`).trimEnd().replaceAll('\n', ',\n')}]`;
const supervision =
  '"id": "u{n}", "recording_id": "tea", "duration": {d}, "channel": 0, "text": "{text}", "speaker": "{who}"';

const WITH_WORDS = [
  [
    'tea.vtt',
    vtt('<v {who}>{text}</v>').replace(/\d\d:(\d\d):(\d\d)\.(\d+)/g, (_, m, s, ms) => `0:${+m}:${+s}.${+ms}`),
  ],
  ['tea.transcript.vtt', vtt('{who}: {text}').replaceAll('\n', '\r\n')],
  [
    'tea.vtt',
    vtt('<v.a {who}><i>{text}</i>').replace(
      '\n',
      '\n\nSTYLE\n::cue {}\n\nNOTE a\nb\n\n00:00.000 --> 00:00.200\n[a click]\n',
    ),
  ],
  ['tea.srt', srt('[{who}]: {text}')],
  ['tea.srt', srt('<font color="red">- {who}: {text}</font>').replaceAll('\n\n', '\n')],
  ['tea.aud', lines('{a}\t{b}\t[[{who}]]{text}')],
  ['tea.txt', lines('{a}\t{b}\t{who}: {text}')],
  [
    'tea.json',
    `{"segments": ${list('"start": {a}, "end": {b}, "text": " {text}", "speaker": "{who}", "avg_logprob": NaN')}}`,
  ],
  [
    'tea.wav.json',
    `{"transcription": ${list('"offsets": { "from": {A}, "to": {B} }, "text": " {text}", "speaker": "{who}"')}}`,
  ],
  [
    'all.json',
    list('"session_id": "tea", "speaker": "{who}", "start_time": "{a}", "end_time": {b}, "words": "{text}"'),
  ],
  [
    'all.json',
    list(
      '"session_id": "tea", "speaker": "{who}", "start_time": { "original": "{ca}" }, "end_time": { "original": "{cb}" }, "words": "{text}"',
    ),
  ],
  ['all.jsonl', lines(`{ ${supervision}, "start": {a} }`)],
  [
    'cuts.jsonl',
    lines(`{ "id": "c{n}", "start": {a}, "duration": {d}, "supervisions": [{ ${supervision}, "start": 0 }] }`),
  ],
  [
    'x.cha',
    `@UTF8\n@Begin\n@Media:\ttea, audio\n${lines('*{who}:\t{text}\n\t\x15{A}_{B}\x15\n%wor:\ta \x151_2\x15')}*Ada:\t0 [=! nods] . \x1570000_71000\x15\n@End\n`,
  ],
  ['all.stm', `;; a comment\ntea 1 inter_segment_gap 0 0.25\n${lines('tea 1 {who} {a} {b} <o,f0,female> {text}')}`],
] as const;

describe.each(WITH_WORDS)('%s (%#)', (name, text) => {
  test('gives its turns, by its content too', async () => {
    expect(await summary(text, name)).toEqual(expected());
    expect(await summary(text, 'tea.data')).toEqual(expected());
  });

  test('keeps its words', async () => {
    const [{ segments }] = await parseTranscripts(text, name);
    expect(segments.filter(({ label }) => label)).toEqual(TURNS);
  });
});

test.each([
  [
    'RTTM files joined without a line break',
    rttm()
      .replace('\n', '')
      .replace(/\n(?=.*\n$)/, '\uFEFF'),
    '{who}',
  ],
  ['short RTTM files joined', rttm('{who}').replaceAll('\n', ''), '{who}'],
  ['RTTM with numbered names', rttm('Speaker {k} <NA> <NA>'), 'Speaker {k}'],
  ['nine-field RTTM with numbered names', rttm('Speaker {k} <NA>'), 'Speaker {k}'],
  ['RTTM with whole names', rttm('{who} de Wit 0.5 <NA>'), '{who} de Wit'],
  ['RTTM with whole confidences', rttm('{who} 1 <NA>'), '{who}'],
  ['CTM', lines('tea 1 {a} {d} so 0.9 lex {who}') + 'tea 1 80 1 cough NA non-lex Ada\n', '{who}'],
  ["whisper.cpp's SRT", srt('(speaker {k}) {text}'), 'speaker {k}'],
  ['a list of turns', list('"start": {a}, "end": {b}, "speaker": {k}'), '{k}'],
  [
    'an object with a list of turns',
    `{"diarization": ${list('"start": {a}, "end": {b}, "speaker": "{who}"')}}`,
    '{who}',
  ],
  ['Audacity labels with colons', lines('{a}\t{b}\tbird: {who}'), 'bird: {who}'],
])('%s', async (_, text, label) => {
  expect(await summary(text, 'tea.txt')).toEqual(expected(label));
});

test('an RTTM id may have spaces', async () => {
  expect(await summary(rttm(undefined, 'high tea 2'), 'a.rttm')).toEqual(expected('{who}', 'high_tea_2'));
});

test('a cue may have two speakers, and its text may look like markup', async () => {
  const cue = (text: string) => parseTranscripts(`WEBVTT\n\n00:01.000 --> 00:02.000\n${text}\n`, 'a.vtt');
  const both = [
    { label: 'R&D', text: 'a <unk> b' },
    { label: 'Zoë', text: '1 < 2' },
  ];
  expect(await cue('<v R&amp;D>a <unk> b</v>\n<v Zo&#235;>1 < 2')).toMatchObject([{ segments: both }]);
  expect(await cue('- R&D: a <unk>\nb\n- Zoë: 1 < 2')).toMatchObject([{ segments: both }]);
});

test('captions that name a speaker only at a change need the user to say so', async () => {
  const text = srt('{text}').replace('Is the', 'ADA: Is the');
  await expect(summary(text, 'tea.srt')).rejects.toThrow('--read unnamed=previous');
  expect(await summary(text, 'tea.srt', { unnamed: 'previous' })).toEqual(expected('ADA'));
  expect(await summary(text, 'tea.srt', { unnamed: 'skip' })).toEqual(expected('ADA').slice(0, 1));
});

test("whisperX's words keep their times, and a segment without a speaker is nobody's", async () => {
  const words = [{ word: 'Room', start: 1, end: 1.5, speaker: 'A' }, { word: '12' }];
  const text = JSON.stringify({
    segments: [
      { start: 1, end: 2, text: 'Room 12', words, speaker: 'A' },
      { start: 3, end: 4, text: 'Hm' },
    ],
  });
  expect(await summary(text, 'a.json')).toEqual(['a 1 2 A']);
  expect((await parseTranscripts(text, 'a.json'))[0].segments).toEqual([
    {
      start: 1,
      end: 2,
      label: 'A',
      text: 'Room 12',
      words: [{ text: 'Room', start: 1, end: 1.5, label: 'A' }, { text: '12' }],
    },
    { start: 3, end: 4, text: 'Hm' },
  ]);
});

test.each([
  ['a.rttm', rttm('Sprecher {k} <NA>'), ':2: "1" may be a confidence, or a part of the name "Sprecher 1".'],
  ['a.srt', srt('{text}').replace('boiled', 'boiled: look'), ': it has times, but does not say who speaks.'],
  ['a.aud', lines('{a}\t{b}\t{text}'), ': it has times, but does not say who speaks.'],
  ['a.ctm', lines('tea A {a} {d} so'), ': it has times, but does not say who speaks. Is each channel a label?'],
  ['a.srt', srt('{who}: {text}').replace('07,500 -->', '07,500 ->'), ':5: "2" belongs to no cue.'],
  [
    'a.vtt',
    vtt('{who}: {text}').replace('00:00:07.500', '00:0x:07.500'),
    ':6: the start "00:0x:07.500" is not a number',
  ],
  ['a.stm', lines('tea 1 {who} {a} {b} {text}').replace('\n', ''), ':1: the line holds two turns.'],
  ['a.cha', '@Begin\n*CHI:\thi . \x1510_\n', ':2: a bullet is not closed.'],
  ['a.cha', '@Begin\n*CHI:\thi .\n', ': none of its lines has a time bullet.'],
  ['a.json', list('"start": {b}, "end": {a}, "speaker": "{who}"'), ': entry 1: the end "0.25" is before'],
  [
    'a.json',
    `{"utterances": ${list('"start": {A}, "end": {B}, "speaker": "{who}"')}}`,
    ': times such as "62000" have no unit',
  ],
  ['a.jsonl', lines(`{ ${supervision}, "start": {a} }`).slice(0, -9), ':4: it is not valid JSON.'],
  [
    'a.jsonl',
    `{ "start": null, "supervisions": [{ "recording_id": "a", "start": 1, "duration": 1, "speaker": "b" }] }\n`,
    ':1: the start',
  ],
  ['a.txt', '0.5\t1.5\tAda\n# a remark\n#REF!\t3\tAda\n', ':3: the start "#REF!" is not a number'],
  ['a.srt', srt('{who}: a').padEnd(2 ** 20 * LABEL_READERS.srt.mebibytes + 1, '\n'), ': it is over 32 MiB'],
])('bad input in %s is refused (%#)', async (name, text, message) => {
  await expect(summary(text, name)).rejects.toThrow(name + message);
});

test("Kaldi's end -1 is the end of the audio", async () => {
  const files = { segments: 'u1 tea 0.5 -1\n', utt2spk: 'u1 Ada\n', text: 'u1 so it is\n', 'wav.scp': 'tea x.wav\n' };
  const [folder] = Object.entries(files).map(([name, text]) => dirname(save(`kaldi/${name}`, text)));
  await expect(readLabels(folder)).rejects.toThrow('x.wav: there is no such file');
  save('kaldi/x.wav', formatWav(new Float32Array(32_000), 16_000));
  expect(await readTranscripts(folder)).toEqual([
    { id: 'tea', segments: [{ start: 0.5, end: 2, label: 'Ada', text: 'so it is' }] },
  ]);
  save('kaldi/reco2dur', 'tea 3\n');
  expect((await readLabels(folder))[0].segments[0].end).toBe(3);
});

test("a recogniser's folder is read for the kind that says who speaks, and Lhotse's for its supervisions", async () => {
  save('x/tea.tsv', `start\tend\ttext\n${lines('{A}\t{B}\t{text}')}`);
  save('lhotse/recordings.jsonl.gz', gzipSync('{"id": "tea", "sources": []}\n'));
  const paths = [
    save('x/tea.vtt', vtt('[{who}]: {text}')),
    save('lhotse/supervisions.jsonl.gz', gzipSync(lines(`{ ${supervision}, "start": {a} }`))),
  ];
  for (const path of paths)
    expect(await readLabels(dirname(path))).toMatchObject([
      { id: 'tea', segments: TURNS.map(({ label }) => ({ label })) },
    ]);
});

test("Raven's columns may come in any order, and remarks are no labels", async () => {
  const table = 'Bird\tRemarks\tBegin Time (s)\tEnd Time (s)\tSelection\nowl\tfar\t1\t2\t1\n';
  expect((await parseTranscripts(table, 'a.txt'))[0].segments).toEqual([{ start: 1, end: 2, label: 'owl' }]);
});

test('reading options are checked', () => {
  expect(parseReadOptions(['unit=8000', 'tiers=a, b\\,c'])).toEqual({ unit: 8000, tiers: ['a', 'b,c'] });
  for (const wrong of ['unit=days', 'colour=red', 'unit', 'unnamed=x'])
    expect(() => parseReadOptions([wrong])).toThrow(/"/);
});

describe('writing', () => {
  const tea = { id: 'tea', file: '/home/me/tea.flac', segments: TURNS };

  test.each<LabelFormat>(['json', 'csv', 'textgrid', 'vtt', 'srt', 'eaf', 'stm', 'seglst'])(
    '%s keeps the words',
    async (format) => {
      const odd = { start: 70, end: 71, label: 'Ada', text: '<o> "a" --> & &amp; <b>, c' };
      const text = await formatLabels([{ ...tea, segments: [...TURNS, odd] }], format);
      expect((await parseTranscripts(text, `tea${LABEL_FORMATS[format].extension}`))[0].segments).toEqual([
        ...TURNS,
        odd,
      ]);
      expect(text).not.toContain('/home');
    },
  );

  test('lines that all overlap become one interval of a tier, however many', async () => {
    const utterances = Array.from({ length: 50_000 }, () => ({ start: 0, end: 1, label: 'Ada', text: 'so it is' }));
    const text = await formatLabels([{ ...tea, segments: [], utterances }], 'textgrid');
    expect([text.split('so it is').length - 1, text.split('intervals [').length - 1]).toEqual([50_000, 1]);
  });

  test("DESED's filename keeps the audio's extension, also from another table", async () => {
    const table = await parseTranscripts(await formatLabels([tea], 'csv'), 'a.csv');
    expect(await formatLabels(table, 'tsv')).toContain('\ntea.flac\t0.250\t7.050\tAda\n');
  });

  // scripts/read-with-peers.py made the fixture.
  const peers = JSON.parse(readFileSync(new URL('../../test/fixtures/peers.json', import.meta.url), 'utf8')) as {
    transcript: Transcript;
    files: { format: LabelFormat; peer: string; text: string; read: [number, number, string][] }[];
  };
  test.each(peers.files)('$peer reads the turns from $format as it is written', async ({ format, text, read }) => {
    expect(await formatLabels([peers.transcript], format)).toBe(text);
    expect(read).toEqual(peers.transcript.segments.map(({ start, end, label }) => [start, end, label]));
  });
});
