import type { Annotation } from '@diarist/core';
import { describe, expect, test } from '@jest/globals';
import {
  chmodSync,
  copyFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  utimesSync,
} from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../test/signals.js';
import { formatLabels, LABEL_FORMATS, type LabelFormat } from '../labels/formats.js';
import { formatRttm } from '../labels/index.js';
import { unlessEarlierLabels, type LabelOutput } from './earlier-labels.js';
import { checkWritable, guardOutputs, type GuardOptions } from './guard.js';
import { stamp, type Origin } from './stamp.js';

const { folder, save: saveByHand } = scratchFolder();
/** Every file bears diarist's mark, so that only its contents and its place can protect it. */
function save(name: string, contents: string | Uint8Array, origin: Origin = 'found') {
  const path = saveByHand(name, contents);
  stamp(path, contents, origin);
  return path;
}
const turns = (id: string, ...labels: string[]): Annotation => ({
  id,
  duration: 12.3456,
  segments: labels.map((label, i) => ({ start: 1.0004 * i, end: 1.5 + 1.1 * i, label })),
});
const [RESULT, OTHER_RESULT] = [['speaker1', 'speaker2'], ['speaker1']].map((own) =>
  formatRttm([turns('talk', ...own)]),
);
const [NAMED, OTHER_NAMED] = [
  ['Ana', 'Ben'],
  ['Ben', 'Ana'],
].map((own) => formatRttm([turns('talk', ...own)]));

/** When a write is refused, if it is. A file that is refused must be as it was. */
async function attempt(path: string, contents: string, options: LabelOutput & Partial<GuardOptions> = {}) {
  const before = readFileSync(path, 'latin1');
  let outcome = 'refused at once';
  try {
    const write = await guardOutputs([path], { objection: unlessEarlierLabels(options), ...options });
    outcome = 'refused at the end';
    await write(path, contents);
    outcome = 'written';
  } catch (error) {
    expect(String(error)).toMatch(/^ConfigError: .*will not be overwritten/);
  }
  expect(readFileSync(path, 'latin1')).toBe(outcome === 'written' ? contents : before);
  return outcome;
}

describe.each(Object.keys(LABEL_FORMATS) as LabelFormat[])('in %s', (format) => {
  const { extension, many } = LABEL_FORMATS[format];
  const saved = async (name: string, ...annotations: Annotation[]) =>
    save(`formats/${name}${extension}`, await formatLabels(annotations, format, { use: 'binary-key' }));

  test('an earlier result is replaced, be it of speakers, of sounds, of silence or of several recordings', async () => {
    const sounds = turns('my talk', 'sound1', 'sound2', 'sound1');
    const results = [
      [turns('talk', 'speaker1', 'speaker2', 'speaker1', 'speaker3')],
      [{ ...sounds, id: 'my_talk', segments: sounds.segments.map((event) => ({ ...event, confidence: 2 / 3 })) }],
      [turns('talk')],
      ...(many ? [[turns('b', 'speaker1'), turns('c'), turns('a', 'speaker1')]] : []),
    ];
    for (const result of results) expect(await attempt(await saved('out', ...result), RESULT)).toBe('written');
  });

  test('a result in which someone has moved a boundary stays, and the same result can still be written', async () => {
    const found = turns('talk', 'speaker1', 'speaker2');
    const moved = { ...found, segments: found.segments.with(0, { ...found.segments[0], end: 1.4 }) };
    const [before, after] = [await formatLabels([found], format), await formatLabels([moved], format)];
    const path = save(`moved/talk${extension}`, before);
    const { atimeMs, mtimeMs } = statSync(path);
    saveByHand(`moved/talk${extension}`, after);
    // Even if the editor keeps the file's time.
    utimesSync(path, atimeMs / 1000, mtimeMs / 1000);
    expect([await attempt(path, before), await attempt(path, after)]).toEqual(['refused at the end', 'written']);
  });

  test('a result in which someone has named a speaker stays', async () => {
    expect(await attempt(await saved('named', turns('talk', 'speaker1', 'Ana')), RESULT)).toBe('refused at once');
  });
});

test.each<[string, string | Uint8Array]>([
  ['notes.txt', 'Ask Ana about the ferry.\n'],
  ['todo.txt', '# Only a heading\n'],
  ['numbers.txt', '1 2\n3 4\n'],
  ['package.json', '{ "name": "mine", "version": 1 }\n'],
  ['film.mts', Uint8Array.of(0, 0, 0, 0, 0x47, 0x40)],
  ['remark.rttm', `;; checked by ear\n${RESULT}`],
  ['other-tool.rttm', 'SPEAKER talk 1 0.50 1.25 <NA> <NA> speaker1 <NA> <NA>\n'],
  ['column.tsv', 'filename\tonset\toffset\tevent_label\tnote\ntalk\t0.000\t1.000\tsound1\ta door\n'],
])('%s is no result, and is replaced only by force', async (name, contents) => {
  const path = save(`others/${name}`, contents);
  expect(await attempt(path, RESULT, { givesNames: true })).toBe('refused at once');
  expect(await attempt(path, RESULT, { force: true })).toBe('written');
});

test('a transcript stays, even in the form that diarist writes, unless the new file has its words', async () => {
  const said = (text: string, end = 1) =>
    formatLabels([{ id: 'talk', segments: [{ start: 0, end, label: 'speaker1', text }] }], 'vtt');
  const path = save('words.vtt', await said('Good morning.'));
  expect(await attempt(path, await said(''))).toBe('refused at once');
  expect(await attempt(path, await said('Good mourning.'), { givesNames: true })).toMatch('refused');
  expect(await attempt(path, await said('Good morning.', 2), { givesNames: true })).toBe('written');
});

test('what the guard wrote it replaces, but not a copy of that, and for live audio it says so at once', async () => {
  const [path, copy] = [saveByHand('own.rttm', ''), join(folder, 'copy.rttm')];
  for (const contents of [RESULT, OTHER_RESULT, RESULT])
    expect(await attempt(path, contents, { origin: 'found', isLive: true })).toBe('written');
  copyFileSync(path, copy);
  utimesSync(copy, 1e9, 1e9);
  expect(await attempt(copy, OTHER_RESULT, { isListed: true })).toBe('refused at the end');
  expect(await attempt(copy, OTHER_RESULT, { isLive: true })).toBe('refused at once');
});

test("converted labels may be a person's work, so only another conversion replaces them", async () => {
  const path = save('converted.rttm', RESULT, 'converted');
  expect(await attempt(path, OTHER_RESULT)).toBe('refused at the end');
  expect(await attempt(path, OTHER_RESULT, { origin: 'converted' })).toBe('written');
  expect(await attempt(save('found.rttm', RESULT), OTHER_RESULT, { origin: 'converted' })).toBe('written');
});

test('a read-only result is replaced only by force', async () => {
  const path = save('final.rttm', RESULT);
  chmodSync(path, 0o444);
  expect([await attempt(path, OTHER_RESULT), await attempt(path, OTHER_RESULT, { force: true })]).toEqual([
    'refused at once',
    'written',
  ]);
});

test('not even force replaces an input, under any of its names', async () => {
  const [input, soft, hard] = [save('input.rttm', RESULT), join(folder, 'soft'), join(folder, 'hard')];
  symlinkSync(input, soft);
  linkSync(input, hard);
  for (const path of [input, soft, hard])
    expect(await attempt(path, OTHER_RESULT, { inputs: [soft], force: true })).toBe('refused at once');
});

test.each([
  ['beside its audio', 'talk.rttm', 'talk.WAV'],
  ['above its audio', 'talk.rttm', 'audio/day1/talk.flac'],
  ['beside audio with spaces and capitals', 'my_talk.rttm', 'My Talk.wav'],
  ["beside a microphone's file", 'talk.rttm', 'talk.Mix-Headset.wav'],
  ['in a folder of labels', 'rttm/talk.rttm', 'wav/talk.wav'],
  ['in a folder of references', 'ground_truth/talk.rttm', 'README'],
  ['in a Kaldi folder', 'rttm', 'wav.scp'],
  ['that a NeMo manifest names', 'parts/one.rttm', 'dev.json'],
])('what looks like a result %s may be a reference, so only the same is written', async (place, name, beside) => {
  const [path] = [
    save(`${place.length}${beside}-set/${name}`, RESULT),
    save(
      `${place.length}${beside}-set/${beside}`,
      '{"audio_filepath": "a.wav", "rttm_filepath": "/data/parts/one.rttm"}',
    ),
  ];
  const link = join(folder, `link-${place.length}${beside.length}.rttm`);
  symlinkSync(path, link);
  for (const target of [path, link]) {
    expect(await attempt(target, OTHER_RESULT, { toFolder: true })).toBe('refused at the end');
    expect(await attempt(target, RESULT, { toFolder: true })).toBe('written');
  }
});

test('a result is replaced in a folder of its own, and beside its audio if the user names it', async () => {
  save('home/talk.wav', '');
  expect(await attempt(save('home/found/talk.rttm', RESULT), OTHER_RESULT, { toFolder: true })).toBe('written');
  expect(await attempt(save('home/talk.rttm', RESULT), OTHER_RESULT)).toBe('written');
});

test.each([
  ['out.rttm', OTHER_NAMED, 'written'],
  ['out.rttm', RESULT, 'refused at the end'],
  ['Talk.rttm', NAMED, 'written'],
  ['Talk.rttm', OTHER_NAMED, 'refused at the end'],
  ['truth.rttm', OTHER_NAMED, 'refused at the end'],
])('a command that gives names meets them in %s (%#)', async (name, contents, outcome) => {
  expect(await attempt(save(`names/${name}`, NAMED), contents, { givesNames: true })).toBe(outcome);
});

test('a file that is saved during the work stays', async () => {
  const path = join(folder, 'late.rttm');
  const write = await guardOutputs([path], { objection: unlessEarlierLabels() });
  save('late.rttm', NAMED);
  await expect(write(path, RESULT)).rejects.toThrow('holds "Ana"');
});

test('a place that cannot be written is found, and the trial leaves nothing', () => {
  const file = save('places/file', '');
  const causeAt = (path: string) => () => {
    checkWritable([path]);
  };
  expect(causeAt(join(file, 'deep/out.rttm'))).toThrow('cannot be written: a part of the path is not a folder');
  expect(causeAt(join(folder, 'places'))).toThrow('it is a folder');
  expect(causeAt(join(folder, 'x'.repeat(300)))).toThrow('the name is too long');
  checkWritable([join(folder, 'places/new/deep/out.rttm')]);
  expect(readdirSync(join(folder, 'places'))).toEqual(['file']);
  mkdirSync(join(folder, 'locked'), 0o555);
  // Root may write there, and Windows has no such mode.
  if (process.getuid?.()) expect(causeAt(join(folder, 'locked/new/out.rttm'))).toThrow('permission was denied');
});
