import { readLabels } from '@diarist/io';
import { score } from '@diarist/metrics';
import { binaryKey, diarize, loadPipeline } from '@diarist/pipelines';
import { describe, expect, test } from '@jest/globals';
import { Ajv } from 'ajv';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { scratchFolder } from '../../io/test/signals.js';
import { compare, experimentJsonSchema, formatResults, runExperiment, type Finished } from '../src/index.js';
import { experimentSchema } from '../src/runs/experiment-file.js';
import { COUNTING_DETECTOR, saveTalks, talk } from './talks.js';

const { folder, save } = scratchFolder();
const data = saveTalks(save, 'data');
const cache = { folder: join(folder, 'cache') };
const rowsOf = ({ results }: Finished, set = 0) => Object.values(results.datasets)[set].pipelines;
const calls = () => {
  const log = join(folder, 'calls');
  const count = existsSync(log) ? readFileSync(log, 'utf8').split('\n').length - 1 : 0;
  rmSync(log, { force: true });
  return count;
};

test('its scores are those of diarizing and scoring by hand, and only fresh work has a speed', async () => {
  const perfect = save('perfect.rttm', talk('talk0', 53.5).rttm + talk('talk1', 44).rttm);
  const options = { pipelines: ['binary-key', 'binary-key-2018', perfect], cache };
  const [first, again] = [await compare(data, options), await compare(data, options)];

  const byHand = async (pipeline: string) =>
    Promise.all([0, 1, 2].map((i) => diarize(join(data, `talk${i}.wav`), { pipeline })));
  const { total, intervals, comparison } = score(await readLabels(data), await byHand('binary-key-2018'), {
    metrics: ['der', 'jer', 'count'],
    intervals: true,
    baseline: await byHand('binary-key'),
  });
  expect(rowsOf(first)['binary-key-2018']).toMatchObject({ total, intervals, comparison, speed: expect.any(Number) });
  expect(rowsOf(again)['binary-key-2018']).toMatchObject({
    total,
    speed: null,
    earlierSpeed: rowsOf(first)['binary-key-2018'].speed,
  });
  expect(rowsOf(first).perfect.files.map(({ der }) => der)).toEqual([0, 0, 1]);
  expect(formatResults(first.results)).toContain('perfect has nothing, which counts as all missed: talk2.');
});

describe('the cache', () => {
  save('detector.mjs', COUNTING_DETECTOR);
  const sweep = (thresholds: number[], more = {}) =>
    runExperiment(
      save(
        'sweep.json',
        JSON.stringify({
          datasets: 'data',
          pipelines: [{ speech: './detector.mjs' }],
          grid: { 'select.threshold': thresholds },
        }),
      ),
      { cache, ...more },
    );
  const misses = (finished: Finished) => Object.values(rowsOf(finished)).map(({ total }) => total.miss);

  test('a sweep runs the stages before the swept one once, and an edit to what a plug-in imports is seen', async () => {
    save('margin.mjs', 'export const margin = 0;');
    expect([misses(await sweep([-1, 0, 1])), calls()]).toEqual([[0, 0, 0], 3]);
    expect([misses(await sweep([1, 2])), calls()]).toEqual([[0, 0], 0]);
    save('margin.mjs', 'export const margin = 9;');
    expect([misses(await sweep([1]))[0] > 10, calls()]).toEqual([true, 3]);
    await sweep([1, 2], { cache: false });
    expect(calls()).toBe(3);
  });

  test('so is a change to the audio, and only that recording is done again', async () => {
    save('data/talk2.wav', talk('talk2', 38.9).wav);
    await sweep([1]);
    expect(calls()).toBe(1);
  });

  test('a run that is stopped goes on from there', async () => {
    const stop = new AbortController();
    const onProgress = ({ task }: { task: string }) => task.startsWith('2 of') && (stop.abort(), true);
    await expect(sweep([5], { signal: stop.signal, onProgress, threads: 1 })).rejects.toThrow();
    const tasks: string[] = [];
    await sweep([5], { onProgress: ({ task }: { task: string }) => tasks.push(task) });
    expect(tasks.filter((task) => task.endsWith('jobs'))).toEqual(['1 of 1 jobs']);
  });
});

describe.each([
  [
    'a helper whose name it puts together',
    'margin.mjs',
    (n: number) => `export default ${n};`,
    "(await import(`./${'mar' + 'gin'}.${'mjs'}?${Math.random()}`)).default",
  ],
  [
    'a file whose name it puts together',
    'margin',
    String,
    "Number(fs.readFileSync(new URL('mar' + 'gin', import.meta.url), 'utf8'))",
  ],
])('a plug-in that reads %s', (_, file, contents, read) => {
  test('is never answered from the cache', async () => {
    const speech = save(
      'open/detector.mjs',
      `import fs from 'node:fs'; export default async (audio) => [{ start: ${read}, end: 30 }];`,
    );
    const missWith = async (margin: number) => {
      save(`open/${file}`, contents(margin));
      return rowsOf(await compare(data, { pipelines: { own: { speech } }, cache })).own.total.miss;
    };
    expect(await missWith(0)).toBeLessThan((await missWith(9)) - 10);
  });
});

test('a plug-in that can read nothing is cached, and so is one that declares its file until that changes', async () => {
  const declaring = `import fs from 'node:fs';
    const file = ${JSON.stringify(join(folder, 'known'))} + '/start';
    export default { uses: () => ({ files: [file] }), run: () => [{ start: Number(fs.readFileSync(file)), end: 30 }] };`;
  const pipelines = {
    sealed: { speech: save('known/sealed.mjs', 'export default () => [{ start: 0, end: 30 }];') },
    declaring: { speech: save('known/declaring.mjs', declaring) },
  };
  const jobsWith = async (start: string) => {
    save('known/start', start);
    const jobs = new Set<string>();
    await compare(data, { pipelines, cache, onProgress: ({ task }) => task.endsWith('jobs') && jobs.add(task) });
    return jobs.size;
  };
  expect([await jobsWith('0'), await jobsWith('0'), await jobsWith('1')]).toEqual([6, 0, 3]);
});

test('unreadable audio is left out for all, and a stage that fails is charged for it; the table names both', async () => {
  const broken = saveTalks(save, 'broken');
  save('broken/talk2.wav', 'RIFF');
  save('picky.mjs', "export default (audio) => audio.id === 'talk1' ? process.exit(3) : [{ start: 0, end: 9 }];");
  const pipelines = { plain: 'binary-key', picky: { speech: join(folder, 'picky.mjs') } };
  const finished = await compare(broken, { pipelines, cache });
  const { plain, picky } = rowsOf(finished);
  expect([plain, picky].map(({ failed }) => failed.map(({ id }) => id))).toEqual([['talk2'], ['talk1', 'talk2']]);
  expect([plain.total.der < 0.05, picky.files.map(({ id, missRate }) => [id, missRate === 1])]).toEqual([
    true,
    [['talk0', false], ['talk1', true]], // prettier-ignore
  ]);
  expect(formatResults(finished.results)).toMatch(
    /1 of 3[^]*2 of 3[^]*could not be read.*talk2[^]*picky failed.*talk1/,
  );
});

test('a grid is chosen on one data set, and only its best point is run on the other', async () => {
  saveTalks(save, 'held-out', [48.5, 51]);
  const text =
    'datasets: { dev: data, test: held-out }\ntune: dev\npipelines: [binary-key]\ngrid: { select.threshold: [9, -0.38, -9] }';
  const finished = await runExperiment(save('tuned.yaml', text), { cache });
  expect([0, 1].map((set) => Object.keys(rowsOf(finished, set)).length)).toEqual([3, 1]);
  const { spec, chosen, total } = rowsOf(finished, 1)['binary-key select.threshold=-0.38'];
  expect([spec, chosen]).toEqual([(await loadPipeline('binary-key')).spec, true]);

  const output = join(folder, 'tuned-results');
  expect(JSON.parse(readFileSync(join(output, 'results.json'), 'utf8'))).toEqual(
    JSON.parse(JSON.stringify(finished.results)),
  );
  const written = await readLabels(join(output, 'test/binary-key,select.threshold=-0.38.rttm'));
  expect(score(await readLabels(join(folder, 'held-out')), written).total.der).toBeCloseTo(total.der, 3);
});

test('a pipeline made in code runs too, and names stay text in every form', async () => {
  const pipelines = { '=a_<b>&%': binaryKey({ speech: () => [{ start: 0, end: 30 }] }) };
  const { results } = await compare(data, { pipelines, cache, oracle: ['count'] });
  expect(Object.values(results.datasets.data.pipelines)[0].total.countAccuracy).toBe(1);
  expect(formatResults(results, 'csv')).toContain("data,'=a_<b>&%,");
  expect(formatResults(results, 'markdown')).toContain('| =a\\_&#60;b&#62;&#38;% |');
  expect(formatResults(results, 'latex')).toContain('\n=a\\_\\textless{}b\\textgreater{}\\&\\% & ');
});

test.each<[object, string]>([
  [{ grid: { 'kbm.sise': [1] } }, 'farthest-means has no option "sise"'],
  [
    { grid: Object.fromEntries(['a', 'b', 'c', 'd', 'e', 'f'].map((key) => [key, { from: 0, to: 1, steps: 99 }])) },
    'The most is 10000',
  ],
  [{ datasets: { dev: { audio: 'data', lables: 'x' } } }, 'datasets.dev: Unrecognized key: "lables"'],
  [{ tune: 'dev' }, 'There is no data set "dev" to tune on. There are: data.'],
  [{ pipelines: ['binary-key', { fill: 1 }] }, 'Two pipelines would both be called "binary-key"'],
  [{ output: 'data/results' }, 'would pass for labels'],
  [{ version: 2 }, 'reads version 1'],
])('%j is refused before any work', async (change, message) => {
  const file = save('wrong.json', JSON.stringify({ datasets: 'data', pipelines: 'binary-key', ...change }));
  await expect(runExperiment(file, { cache })).rejects.toThrow(message);
});

test('the JSON Schema is the committed one, and another validator agrees with it', () => {
  const schema = experimentJsonSchema();
  expect(JSON.parse(readFileSync(new URL('../experiment.schema.json', import.meta.url), 'utf8'))).toEqual(schema);
  const isValid = new Ajv().compile(schema);
  const good = {
    datasets: { dev: 'a', test: { audio: 'b', only: ['x'] } },
    pipelines: ['hybrid', { fill: 1 }],
    oracle: 'count',
  };
  expect([good, { ...good, grids: {} }, { ...good, grid: { a: 1 } }].map((config) => isValid(config))).toEqual([
    true,
    false,
    false,
  ]);
});

test('a data set or a pipeline that stands alone is not taken for a map of names', () => {
  const given = { datasets: { audio: 'a', labels: 'b' }, pipelines: { use: 'binary-key', key: 'root-counts' } };
  expect(experimentSchema('/base').parse(given)).toMatchObject({
    datasets: [{ audio: resolve('/base/a'), labels: resolve('/base/b') }],
    pipelines: [given.pipelines],
  });
});
