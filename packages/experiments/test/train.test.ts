import { audioFromSamples, createContext } from '@diarist/core';
import { formatRttm } from '@diarist/io';
import { score } from '@diarist/metrics';
import * as nn from '@diarist/nn';
import { diarize, readModelConfig } from '@diarist/pipelines';
import { beforeAll, describe, expect, test } from '@jest/globals';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../io/test/signals.js';
import { wav } from '../../io/test/wav.js';
import { shortDigest } from '../src/cache/digest.js';
import { stamp } from '../src/data/sample-store.js';
import { train, type TrainOptions } from '../src/index.js';
import { readCorpus } from '../src/training/corpus.js';
import { loadRecipe } from '../src/training/recipe.js';
import { RATE, render, saveClips, saveDesed, TINY } from './sounds.js';

const { folder, save } = scratchFolder();
const at = (...parts: string[]) => join(folder, ...parts);
const weightsOf = (run: string) => readFileSync(at(run, 'model.onnx')).toString('base64');
const data = at('desed/audio/train/strong');
const run = (output: string, recipe: object, options?: TrainOptions) =>
  train({ ...TINY.recipe, network: TINY.pit, ...recipe, output: at(output) }, { threads: 2, ...options });

const reference = [
  { start: 0.2, end: 0.7, label: 'hum' },
  { start: 1.2, end: 1.7, label: 'whistle' },
];
const audio = audioFromSamples(render(reference, 2), RATE);
const derOf = async (pipeline: string) =>
  score({ id: 'audio', segments: reference }, await diarize(audio, { pipeline })).total.der;

beforeAll(() => {
  saveClips(save, 'clips');
  saveDesed(save, 'desed', 40);
});

describe('from folders of clips', () => {
  const mix = { clips: at('clips'), classes: [2, 2], repeats: [1, 1], long: 0.05, speed: 1.05 };
  beforeAll(() => run('mixed', { mix, examples: 1600 }));

  test('a diarizer learns to keep two sounds apart, and its folder is a pipeline', async () => {
    expect(await derOf(at('mixed'))).toBeLessThan(0.2);
    expect(readdirSync(at('mixed'))).toEqual([
      'README.md',
      'checkpoint.safetensors',
      'config.json',
      'model.onnx',
      'training.svg',
    ]);
    expect(readFileSync(at('mixed/README.md'), 'utf8')).toMatch(
      /1,600 windows[^]*strict DER[^]*beep, hiss, hum, whistle/,
    );
    expect(readFileSync(at('mixed/training.svg'), 'utf8')).toMatch(/^<svg[^]*training loss[^]*validation DER/);
  });

  test('fine-tuning starts from its weights, also with a frozen encoder added', async () => {
    const path = save(
      'level.onnx',
      nn.writeOnnx({ outputs: { y: nn.mean(nn.reshape(nn.input('x', [1, 32000]), [1, 50, 640]), 2) } }),
    );
    const { encoder } = TINY.pit;
    const fused = {
      ...encoder,
      encoder: { use: 'fusion', encoder: encoder.encoder, frozen: { use: 'onnx', path, window: 2 } },
    };
    for (const [name, network] of Object.entries({ tuned: undefined, fused: { ...TINY.pit, encoder: fused } })) {
      await run(name, { from: at('mixed'), network, mix, examples: 8, rate: 1e-4 });
      expect(await derOf(at(name))).toBeLessThan(0.2);
      expect(readModelConfig(at(name)).examples).toBe(1608);
    }
  });

  test('a model cannot make diarist run a module, and one from a later version says so', async () => {
    cpSync(at('mixed'), at('changed'), { recursive: true });
    const config = readModelConfig(at('mixed'));
    const withConfig = (changes: object) => {
      writeFileSync(at('changed/config.json'), JSON.stringify({ ...config, ...changes }));
      return diarize(audio, { pipeline: at('changed') });
    };
    const plugin = save('plugin.mjs', 'throw new Error("it ran");');
    await expect(withConfig({ inputs: { features0: { use: plugin } } })).rejects.toThrow('set model.plugins=true');
    await expect(withConfig({ version: 2 })).rejects.toThrow('from a later diarist');
    await expect(withConfig({ step: 'fast' })).rejects.toThrow(/config.json: step: /);
  });

  test.each(['adamw', 'muon'])(
    'with %s, a stopped run goes on to the very same weights, on any number of threads',
    async (optimizer) => {
      const recipe = { mix, optimizer, examples: 96, network: { ...TINY.pit, dropout: 0.1, attractors: 1 } };
      await run(`whole-${optimizer}`, recipe);
      const stop = new AbortController();
      const onStep = ({ examples }: { examples: number }) => {
        if (examples === 40) stop.abort();
      };
      await expect(run(`parts-${optimizer}`, recipe, { signal: stop.signal, onStep })).rejects.toThrow('aborted');
      const seen: number[] = [];
      await run(`parts-${optimizer}`, recipe, { threads: 1, onStep: ({ examples }) => seen.push(examples) });
      expect(seen[0]).toBe(56);
      expect(weightsOf(`parts-${optimizer}`)).toBe(weightsOf(`whole-${optimizer}`));
      await run(`seeded-${optimizer}`, { ...recipe, seed: 1 });
      expect(weightsOf(`seeded-${optimizer}`)).not.toBe(weightsOf(`whole-${optimizer}`));
    },
  );

  test('a checkpoint of 0.1.0 goes on, though the same files are now decoded to other lengths', async () => {
    const recipe = { mix, cache: at('cache'), cooldown: 0, examples: 8, validationScenes: 1 };
    const { path, starts } = (await readCorpus(await loadRecipe({ ...TINY.recipe, ...recipe, output: at('former') }), { sampleRate: RATE, slow: 1 }, createContext())).store; // prettier-ignore
    const index = path.replace(/f32$/, 'json');
    const shifted = JSON.stringify(starts.map((start, i) => (i % 2 && i < starts.length - 1 ? start - 9 : start)));
    writeFileSync(index, shifted);
    await run('former', recipe, { threads: 1 });
    writeFileSync(index, JSON.stringify(starts));
    await expect(run('former', recipe)).rejects.toThrow('another data');

    const files = readdirSync(at('clips'), { recursive: true, encoding: 'utf8' }).filter((name) =>
      name.endsWith('.wav'),
    );
    save(`cache/samples-${shortDigest(files.sort().map((name) => stamp(at('clips', name))))}.json`, shifted);
    const seen: number[] = [];
    await run('former', { ...recipe, examples: 16 }, { threads: 1, onStep: ({ examples }) => seen.push(examples) });
    expect(seen).toEqual([16]);
  });

  test("another run's checkpoint, and files that are not a run's, are not overwritten", async () => {
    await expect(run('mixed', { mix, examples: 1600, rate: 0.5 })).rejects.toThrow('from a run with another rate.');
    save('project/README.md', 'Mine.');
    await expect(run('project', { mix })).rejects.toThrow('will not be overwritten');
  });
});

describe('from a data set', () => {
  test("DESED's layout is found, and clips with more classes than channels are counted", async () => {
    const { filtered } = await run('desed-pit', {
      data,
      validation: data,
      examples: 8,
      network: { ...TINY.pit, channels: 2 },
    });
    expect(filtered).toBe(10);
  });

  test('the closed-set baseline names its classes, and keeps a prescribed median filter', async () => {
    const { der } = await run('desed-sed', { data, network: { ...TINY.sed, medians: { hiss: 3 } }, examples: 800 });
    expect(der).toBeLessThan(0.2);
    expect((await diarize(audio, { pipeline: at('desed-sed') })).segments.map(({ label }) => label)).toEqual([
      'hum',
      'whistle',
    ]);
    expect(readModelConfig(at('desed-sed')).medians[1]).toBe(3);
  });

  test("it learns from speakers' RTTM, in long recordings and only inside their UEM", async () => {
    const turns = Array.from({ length: 30 }, (_, i) => ({
      start: 0.9 * i,
      end: 0.9 * i + 0.5,
      label: i % 2 ? 'hum' : 'whistle',
    }));
    save('talks/talk.wav', wav([render(turns, 27)], {}));
    // Outside the UEM the labels are wrong.
    save('talks/talk.rttm', formatRttm([{ id: 'talk', segments: turns.filter(({ end }) => end < 12) }]));
    save('talks/talk.uem', 'talk 1 0 11.6\n');
    await run('speakers', { data: at('talks'), label: 'speaker', examples: 800 });
    expect(await derOf(at('speakers'))).toBeLessThan(0.25);
    expect((await diarize(audio, { pipeline: at('speakers') })).segments[0].label).toBe('speaker1');
  });

  test("a frozen encoder's frames are cached without changing the result, and a damaged entry is made again", async () => {
    const { encoder } = TINY.pit;
    const frozen = {
      use: 'beats',
      path: new URL('../../pipelines/test/fixtures/beats.pt', import.meta.url).pathname,
      window: 2,
    };
    const network = {
      ...TINY.pit,
      encoder: { ...encoder, encoder: { use: 'fusion', encoder: encoder.encoder, frozen } },
    };
    const recipe = { data, network, examples: 64, cache: at('cache') };
    await run('plain', recipe);
    await run('cold', { ...recipe, cacheFrozen: true });
    const entries = at('cache', readdirSync(at('cache')).find((name) => name.startsWith('frames-')) ?? '');
    const [first, second] = readdirSync(entries).map((name) => join(entries, name));
    writeFileSync(first, 'damaged');
    await run('warm', { ...recipe, cacheFrozen: true });
    expect([weightsOf('cold'), weightsOf('warm')]).toEqual([weightsOf('plain'), weightsOf('plain')]);
    // That entries are read shows when they are all wrong.
    const wrong = readFileSync(second);
    for (const name of readdirSync(entries)) writeFileSync(join(entries, name), wrong);
    await run('wrong', { ...recipe, cacheFrozen: true });
    expect(weightsOf('wrong')).not.toBe(weightsOf('plain'));
  });
});

test.each<[object, string]>([
  [{}, 'Give either "data"'],
  [{ data, epochs: 3 }, 'Unrecognized key: "epochs"'],
  [{ data, batch: 6 }, '"batch" must be a multiple of "shard"'],
  [{ data, network: 'mfcc' }, 'mfcc is of kind "features"'],
  [{ data, from: 'nowhere' }, 'no model or folder "nowhere"'],
  [{ data: at('clips') }, 'holds no label files'],
  [{ mix: { clips: at('clips'), weights: { dog: 2 } } }, 'mix.weights names "dog"'],
  [{ mix: { clips: { path: at('clips'), where: { split: 'train' } } } }, 'has no column "split"'],
])('the recipe %j is refused', async (recipe, message) => {
  await expect(run('refused', recipe)).rejects.toThrow(message);
});
