// Every command that writes, against what must survive it. The kinds of label file are in io's guard.test.ts.
import { expect, test } from '@jest/globals';
import { chmodSync, existsSync, readdirSync, readFileSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { saveClips, saveDesed } from '../../experiments/test/sounds.js';
import { saveTalks } from '../../experiments/test/talks.js';
import { scratchFolder } from '../../io/test/signals.js';
import { diarist } from './run.js';

const { folder, save } = scratchFolder();
const here = (...args: string[]) => diarist(args, { cwd: folder });
const read = (name: string) => readFileSync(join(folder, name), 'latin1');
const refusal = (text: string) => ({ status: 2, stdout: '', stderr: expect.stringContaining(text) });
const contentsOf = (name: string) => readdirSync(join(folder, name)).map((file) => [file, read(join(name, file))]);
saveTalks(save, 'data', [20]);
const TALK = 'data/talk0.wav';
/** Work on this would fail in another way, so a refusal shows that none was done. */
save('broken.wav', 'RIFF');

test.each([
  [['diarize', TALK, '-o'], 'found.rttm'],
  [['diarize', TALK, '-o'], 'page.htm'],
  [['kbm', 'data', '-o'], 'all.kbm'],
  [['compare', 'data', '-p', 'data', '--no-cache', '--html'], 'report.html'],
])('%j replaces its own %s, and another only by force', (args, name) => {
  save(name, 'Mine');
  expect([here(...args, name), read(name)]).toEqual([refusal('give --force'), 'Mine']);
  expect([here(...args, name, '--force').status, here(...args, name).status]).toEqual([0, 0]);
  chmodSync(join(folder, name), 0o444);
  expect(here(...args, name)).toEqual(refusal('is read-only'));
});

test.each([
  [['diarize', 'broken.wav', '-o', 'broken.wav/found.rttm'], 'cannot be written'],
  [['kbm', 'broken.wav', '-o', 'broken.wav/all.kbm'], 'cannot be written'],
  [['compare', 'nothing', '-p', 'binary-key', '--html', 'broken.wav/report.html'], 'cannot be written'],
  [['analyze', 'thresholds', 'nothing', '-p', 'events', '--plot', save('drawing.svg', '<svg/>')], 'is not a plot'],
  [['demo', '--copy', join(save('taken/conversation.rttm', 'Mine'), '..')], "is not the demo's own"],
  [['diarize', 'broken.wav', '-o', 'broken.wav', '-f', 'rttm', '--force'], 'is an input'],
  [['diarize', 'broken.wav', '-o', 'talk.docx'], '".docx" names no format'],
  [['diarize', 'data', '-o', 'all.xlsx'], '".xlsx" names no format'],
  [['diarize', 'broken.wav', '-o', ''], 'an empty name'],
  [['diarize', 'broken.wav', '--html-audio'], 'is for a page'],
  [['diarize', 'broken.wav', '--channel', '1', '--channel', '2'], '--channel takes one value'],
  [['diarize', 'broken.wav', '-p', 'events', '--pipeline=gmm-bic'], '--pipeline takes one value'],
  [['score', '-r', 'data', '-s', 'data', '-c', '0', '-c0.25'], '--collar takes one value'],
  [['score', '-r', 'data', '-s', 'data', '--json', '-f', 'csv'], 'not both'],
  [['compare', 'data', '-p', 'events', '--no-cache', '--cache', 'mine'], 'not both'],
])('%j is refused before the work', (args, message) => {
  expect(here(...args)).toEqual(refusal(message));
});

test('other settings replace a result, until someone corrects a time in it', () => {
  const again = (...flags: string[]) => here('diarize', TALK, '-p', 'binary-key', '-o', 'times.rttm', ...flags);
  expect([again('--speakers', '1').status, again('--speakers', '2').status]).toEqual([0, 0]);
  const corrected = read('times.rttm').replace(/ 1 \S+ \S+ /, ' 1 0.000 0.123 ');
  // A whole second is never the mark of these contents, as the time of the test might be.
  utimesSync(save('times.rttm', corrected), 1e9, 1e9);
  expect([again(), read('times.rttm')]).toEqual([refusal('may have been corrected'), corrected]);
});

test('-f allows any name, and a name without an extension needs none', () => {
  here('diarize', TALK, '-f', 'vtt', '-o', 'talk.sub');
  here('diarize', 'data', '-o', 'collar-0.25');
  expect([read('talk.sub'), read('collar-0.25/talk0.rttm')]).toEqual([
    expect.stringMatching(/^WEBVTT/),
    expect.stringMatching(/^SPEAKER/),
  ]);
});

test("a data set's reference stays, and results beside their audio can be made again", () => {
  const before = contentsOf('data');
  expect([here('diarize', 'data', '-o', 'data'), contentsOf('data')]).toEqual([
    refusal('will not be overwritten'),
    before,
  ]);
  const again = (...flags: string[]) => here('diarize', 'data', '-f', 'vtt', '-o', 'data', ...flags).status;
  expect([again(), again(), again('--set', 'fill=5', '--speakers', '1')]).toEqual([0, 0, 2]);
});

test('results do not hide a reference in another format, though notes and other results are no hindrance', () => {
  save('grids/my talk.wav', readFileSync(join(folder, TALK)));
  save('grids/my talk.txt', 'Ask Ana about the ferry.');
  expect(here('diarize', 'grids', '-o', 'grids', '-f', 'textgrid').status).toBe(0);
  const found = read('grids/my_talk.TextGrid');
  save('grids/my_talk.TextGrid', found.replaceAll('speaker1', 'Ana'));
  expect(here('diarize', 'grids', '-o', 'grids')).toEqual(refusal('my_talk.TextGrid may be a reference'));
  save('grids/my_talk.TextGrid', found);
  expect(here('diarize', 'grids', '-o', 'grids').status).toBe(0);
});

test('an experiment writes nothing into a data set, by any path, even by force', () => {
  saveTalks(save, 'study/talks', [20]);
  symlinkSync('talks', join(folder, 'study/link'));
  save('study/run.yaml', '{ datasets: talks, pipelines: { talk0: binary-key } }');
  const before = contentsOf('study/talks');
  for (const output of ['study', 'study/link/new'])
    expect(here('run', 'study/run.yaml', '--force', '--set', `output=${join(folder, output)}`)).toEqual(
      refusal('lies in the data set'),
    );
  expect(contentsOf('study/talks')).toEqual(before);
});

test('an experiment replaces its own results, but not labels that were put among them', () => {
  save('run.yaml', '{ datasets: { gold: data }, pipelines: { keys: binary-key, theirs: data } }');
  const run = (...flags: string[]) => here('run', 'run.yaml', '--no-cache', ...flags);
  expect([run().status, run('--set', 'oracle=speech').status]).toEqual([0, 0]);
  const named = read('run-results/gold/keys.rttm').replaceAll('speaker1', 'Ana');
  save('run-results/gold/keys.rttm', named);
  expect([run(), read('run-results/gold/keys.rttm')]).toEqual([refusal('holds "Ana"'), named]);
  expect(run('--force', '--set', 'pipelines.theirs=./run-results/gold/theirs.rttm')).toEqual(refusal('is an input'));
  expect(run('--force').status).toBe(0);
});

test('by force, mix replaces a mixed set, but no other folder and no input', () => {
  saveClips(save, 'clips');
  saveDesed(save, 'desed', 3);
  save('mix.yaml', '{ base: desed/audio/train/strong, clips: clips, output: sets, known: [hum], unknown: [] }');
  expect(here('mix', 'mix.yaml').status).toBe(0);
  save('sets/dmix-known/stale.wav', '');
  expect([here('mix', 'mix.yaml', '--force').status, existsSync(join(folder, 'sets/dmix-known/stale.wav'))]).toEqual([
    0,
    false,
  ]);
  expect(here('mix', 'mix.yaml', '--force', '--set', 'base=./sets/dmix-known')).toEqual(refusal('is an input'));
  save('mine/dmix-known/notes.txt', 'Mine');
  expect(here('mix', 'mix.yaml', '--force', '--set', 'output=./mine')).toEqual(refusal('is not a mixed set'));
});
