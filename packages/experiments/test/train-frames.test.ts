// Training the two networks of x-vector, on the demo's conversation.
import { createContext, readSamples } from '@diarist/core';
import { formatRttm, openAudio } from '@diarist/io';
import { diarize, loadPipeline, readModelConfig, xVectorSpeech } from '@diarist/pipelines';
import { beforeAll, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../../io/test/signals.js';
import { wav } from '../../io/test/wav.js';
import { errorsOf, RATE, reference, samplePath } from '../../pipelines/test/sample.js';
import { train } from '../src/index.js';

const { folder, save } = scratchFolder();
const at = (name: string) => join(folder, name);
const common = { optimizer: 'muon', rate: 0.01, warmup: 3, holdOut: 0, validationScenes: 40 };
const encoder = { width: 32, dilations: [1, 2], features: { bands: 32 } };
const talk = { voices: at('voices'), speed: 1, equalizer: 2, reverberant: 0.2 };
const small = { use: 'embedding-network', encoder, hidden: 64, width: 16 };
const voices = { ...common, network: small, talk, window: 1, batch: 32, shard: 16 };
const errorWith = async (...changes: string[]) =>
  errorsOf(await diarize(samplePath, { pipeline: await loadPipeline('x-vector', changes), speakers: 3 })).der;

beforeAll(async () => {
  const samples = await readSamples(await openAudio(samplePath));
  for (const [i, { start, end, label }] of reference.segments.entries())
    save(`voices/${label}/${i}.wav`, wav([samples.subarray(start * RATE, end * RATE)]));
  save(`set/${reference.id}.wav`, wav([samples]));
  save(`set/${reference.id}.rttm`, formatRttm([reference]));
});

test('an embedding learns three voices, says its equal error rate, and fits x-vector', async () => {
  const { eer } = await train({ ...voices, examples: 6400, output: at('embedding') }, { threads: 2 });
  expect(eer).toBeLessThan(0.15);
  expect(readFileSync(at('embedding/README.md'), 'utf8')).toMatch(/% equal error rate between 1 s excerpts/);
  expect(await errorWith(`representation.model.path=${at('embedding')}`, 'boundaries=nearest-segment')).toBeLessThan(
    0.1,
  );
  await expect(errorWith(`speech.model.path=${at('embedding')}`)).rejects.toThrow('where "speech" is needed');
  await expect(diarize(samplePath, { pipeline: at('embedding') })).rejects.toThrow('no whole pipeline');
});

test('its weights do not depend on the threads', async () => {
  for (const threads of [1, 2]) await train({ ...voices, examples: 96, output: at(`on-${threads}`) }, { threads });
  expect(readFileSync(at('on-1/model.onnx')).equals(readFileSync(at('on-2/model.onnx')))).toBe(true);
});

test('a speech network learns where the speech is', async () => {
  const network = { use: 'speech-network', encoder };
  await train({ ...common, network, talk, window: 4, batch: 8, examples: 2560, output: at('speech') }, { threads: 2 });
  expect(await errorWith(`speech.model.path=${at('speech')}`)).toBeLessThan(0.1);
  const own = await loadPipeline('binary-key', ['speech=x-vector-speech', `speech.model.path=${at('speech')}`]);
  expect(own.spec?.speech).not.toEqual(xVectorSpeech().spec);
  expect((await own({ audio: await openAudio(samplePath) }, createContext())).segments.length).toBeGreaterThan(5);
});

test.each([
  ['speech', 'speech.model', 8],
  ['embedding', 'representation.model', 2],
])('the shipped %s network is fine-tuned on a labelled data set', async (task, slot, window) => {
  const [from, output] = [`x-vector-${task}`, at(`tuned-${task}`)];
  await train({ ...common, from, output, data: at('set'), window, rate: 1e-4, batch: 16, shard: 16, examples: 32 });
  expect(readModelConfig(output).task).toBe(task);
  expect(await errorWith(`${slot}.path=${output}`)).toBeLessThan(0.1);
});

test('data of the wrong sort are refused', async () => {
  const { talk: own, ...rest } = voices;
  await expect(train({ ...rest, mix: { clips: own.voices }, output: at('x') })).rejects.toThrow('learns from "talk"');
  await expect(train({ talk: own, output: at('x') })).rejects.toThrow('learns from "mix"');
  const alone = { voices: { path: own.voices, where: { class: 'john' } } };
  await expect(train({ ...rest, talk: alone, output: at('x') })).rejects.toThrow('two speakers or more');
});
