// A mutation fuzzer for the parsers that are written here. Each input must give a result or one of diarist's own errors.
import { assignWords, audioFromSamples, createContext, DiaristError, seededRandom, zeros } from '@diarist/core';
import {
  formatLabels,
  formatUem,
  formatWav,
  LABEL_FORMATS,
  openAudio,
  openLiveAudio,
  readLabels,
  readUem,
  readWords,
  WORD_FORMATS,
  type LabelFormat,
} from '@diarist/io';
import { score } from '@diarist/metrics';
import { formatSafetensors, readWeights } from '@diarist/nn';
import { diarize, loadPipeline, readKbm, readModelConfig, vbx, writeKbm } from '@diarist/pipelines';
import { createReadStream, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { openStore } from '../src/cache/store.js';
import { openDataset } from '../src/data/read-dataset.js';
import { readRecipe } from '../src/recipe-file.js';
import { experimentSchema } from '../src/runs/experiment-file.js';
import { buildSystems } from '../src/runs/systems.js';
import { loadCheckpoint, saveCheckpoint } from '../src/training/checkpoint.js';
import { loadRecipe } from '../src/training/recipe.js';
import { shorten, sphere } from '../../io/test/encoders.js';
import { TRANSCRIPTS } from '../../io/test/transcripts.js';
import { OTHERS_LABELS } from './others-labels.js';

/** A file's name, a good example of it, and what reads it. */
type Target = readonly [string, string | Uint8Array, (path: string) => unknown];

const fromRoot = (path: string) => readFileSync(new URL(`../../../${path}`, import.meta.url));

async function labelTargets(folder: string): Promise<Target[]> {
  const segments = [{ start: 0.5, end: 2, label: 'ann' }, { start: 1.25, end: 70, label: 'b "o" b', confidence: 0.5 }]; // prettier-ignore
  const annotation = { id: 'a', segments, duration: 80 };
  const scored = async (path: string) => score(await readLabels(path), annotation, { metrics: ['der', 'jer'] });
  // One at a time, since jest cannot link two dynamic imports that share a module.
  const formats: Target[] = [];
  for (const [format, { extension }] of Object.entries(LABEL_FORMATS))
    formats.push([`a${extension}`, await formatLabels([annotation], format as LabelFormat), scored]);
  const spoken = async (path: string) => {
    for (const transcript of await readWords(path)) {
      const result = assignWords(transcript, annotation);
      for (const format of WORD_FORMATS) await formatLabels([result], format);
      if (result.utterances.length > 0)
        score(result, { ...transcript, id: 'a' }, { metrics: ['cpwer', 'tcpwer', 'wder'] });
    }
  };
  const dataset = (audio: string) => openDataset({ audio, labels: join(folder, 'fixed.rttm') });
  writeFileSync(join(folder, 'utt2spk'), 'u ann\n');
  writeFileSync(join(folder, 'reco2dur'), 'a 9\n');
  writeFileSync(join(folder, 'fixed.rttm'), await formatLabels([annotation], 'rttm'));
  return [
    ...formats,
    ['a.csv', 'Title\nfile;start;duration;speaker\na.wav;0:01,5;2;"x;y"\na.wav;;;\n', scored],
    ...Object.entries(OTHERS_LABELS).map(([name, text]): Target => [name, text, scored]),
    ...Object.entries(TRANSCRIPTS).map(([name, text]): Target => [name, text, spoken]),
    ['a.uem', formatUem([annotation]), readUem],
    ['wav.scp', 'a a.wav\nb sox b.sph - |\n', dataset],
    [
      'nemo.jsonl',
      '{"audio_filepath": "a.wav", "offset": 1, "duration": null, "uem_filepath": "a.uem", "uniq_id": "a"}\n',
      dataset,
    ],
  ];
}

function checkpointTargets(folder: string): Target[] {
  const [weights, first, second] = [1, 2, 3].map((value) => new Float32Array(4).fill(value));
  const state = { weights, first, second };
  const history = { step: 3, filtered: 0, losses: [{ examples: 1, sum: 2, steps: 3 }], validations: [] };
  saveCheckpoint(folder, state, history, { seed: 1 });
  writeKbm(join(folder, 'a.kbm'), {
    means: zeros(2, 2),
    projection: { centre: new Float32Array(2), matrix: zeros(2, 2) },
    step: 0.02,
  });
  const saved = (name: string) => readFileSync(join(folder, name));
  return [
    ['beats.pt', fromRoot('packages/pipelines/test/fixtures/beats.pt'), readWeights],
    ['a.safetensors', formatSafetensors(new Map([['w', zeros(2, 3)]]), { a: 'b' }), readWeights],
    ['checkpoint.safetensors', saved('checkpoint.safetensors'), () => loadCheckpoint(folder, state, { seed: 1 })],
    ['a.kbm', saved('a.kbm'), readKbm],
    ...['models/events', 'models/events-wild', 'speakers/weights/x-vector-speech'].map((model): Target => [
      'config.json',
      fromRoot(`packages/${model}/config.json`),
      () => readModelConfig(folder),
    ]),
  ];
}

async function configurationTargets(folder: string): Promise<Target[]> {
  const experiment = async (path: string) => {
    const { pipelines, grid } = await readRecipe(path, [], experimentSchema);
    return buildSystems(
      { pipelines: typeof pipelines === 'string' ? [pipelines] : pipelines, grid, base: folder },
      openStore(false),
      {},
    );
  };
  const grids =
    'datasets: { dev: { audio: a, only: [b] } }\npipelines:\n  - gmm-bic\n  - { name: x, kbm: { size: 9 }, grid: { key: [root-counts] } }\ngrid:\n  fill: { from: 0, to: 1, steps: 2 }\n';
  return [
    [
      'a.yaml',
      'use: binary-key\nfeatures: &f { use: mfcc, coefficients: 19, spectrum: { step: 0.01 } }\nkey: root-counts\nkbm:\n  size: 9\n',
      loadPipeline,
    ],
    ['b.json', JSON.stringify((await loadPipeline('cascade')).spec), loadPipeline],
    ['experiment.yaml', grids, experiment],
    [
      'search.yaml',
      'benchmark: ami\ndatasets: { audio: a, read: { unit: 9, tiers: [b] } }\npipelines: [{ grid: { fill: { from: 1, to: 9, log: true, whole: true } } }]\ntune: { trials: 4, folds: 2 }\n',
      (path) => readRecipe(path, [], experimentSchema),
    ],
    ['recipe.yaml', fromRoot('recipes/sed.yaml'), loadRecipe],
  ];
}

function streamTargets(): Target[] {
  const read = async (path: string) => {
    const { blocks } = await openLiveAudio(createReadStream(path, { highWaterMark: 37 }));
    for await (const block of blocks) block.at(0);
  };
  const wav = formatWav(new Float32Array(40).fill(0.1), 8000);
  return [['a.wav', Buffer.concat([wav, wav]), read]];
}

function audioTargets(): Target[] {
  const read = async (path: string) => {
    for await (const block of (await openAudio(path, { onWarning: () => undefined })).blocks()) block.at(0);
  };
  const values = Array.from({ length: 1400 }, (_, i) => Math.round(100 * Math.sin(i)));
  const fields = { channel_count: 1, sample_count: values.length, sample_n_bytes: 2, sample_byte_format: '01' };
  const fixtures = ['adpcm_ms.wav', 'chirps.flac', 'chirps.oga', 'chirps.mp3', 'chirps.ogg', 'chirps.opus'];
  return [
    ['plain.sph', sphere(fields, Buffer.from(Int16Array.from(values).buffer)), read],
    ...[5, 8].map((type): Target => [`shorten${type}.sph`, sphere(fields, shorten([values], type)), read]),
    ...fixtures.map((name): Target => [name, fromRoot(`packages/io/test/fixtures/${name}`), read]),
  ];
}

/** NumPy's and Kaldi's arrays, as saved embeddings and as a PLDA. */
function arrayTargets(folder: string): Target[] {
  writeFileSync(join(folder, 'segments'), 'u a 0 1\nv a 1 2\n');
  const audio = audioFromSamples(new Float32Array(32000), 16000, 'a');
  const clustered = (path: string) => diarize(audio, { pipeline: { use: 'saved-embeddings', path }, threads: 1 });
  const row = Buffer.from(Float32Array.of(1, 0.5).buffer);
  const latin1 = (text: string) => Buffer.from(text, 'latin1');
  const header = "\x93NUMPY\x01\0<\0{'descr': '<f4', 'fortran_order': False, 'shape': (2, 2), }\n";

  const fixture = (name: string) => `packages/clustering/test/fixtures/${name}`;
  const vectors = { shape: [4, 10], data: new Float32Array(40).map((_, i) => 9 * Math.sin(i * i)) };
  const times = [0, 1, 2, 3].map((start) => [{ start, end: start + 1 }]);
  const items = { vectors, times, metric: 'cosine' as const, weights: new Float32Array(4).fill(1), count: { min: 1, max: 4 } }; // prettier-ignore
  const backend = (files: Record<string, string>, key: string): Target => {
    for (const name of Object.values(files)) writeFileSync(join(folder, `good-${name}`), fromRoot(fixture(name)));
    const good = Object.fromEntries(Object.entries(files).map(([own, name]) => [own, join(folder, `good-${name}`)]));
    const read = (path: string) => createContext().call(vbx({ path: '', ...good, [key]: path }), items);
    return [files[key], fromRoot(fixture(files[key])), read];
  };
  const kaldi = { path: 'plda', transform: 'transform.mat', mean: 'mean.vec' };
  const pyannote = { path: 'plda.npz', transform: 'xvec_transform.npz' };
  return [
    ['text.ark', 'u  [ 1 0.5 ]\nv  [ 0 1 ]\n', clustered],
    ['binary.ark', Buffer.concat([latin1('u \0BFV \x04\x02\0\0\0'), row, latin1('v \0BFM \x04\x01\0\0\0\x04\x02\0\0\0'), row]), clustered], // prettier-ignore
    ['a.npy', Buffer.concat([latin1(header), row, row]), clustered],
    backend({ ...kaldi, path: 'plda.txt' }, 'path'),
    ...[kaldi, pyannote].flatMap((files) => Object.keys(files).map((key) => backend(files, key))),
  ];
}

export const FAMILIES = {
  labels: labelTargets,
  checkpoints: checkpointTargets,
  configurations: configurationTargets,
  streams: streamTargets,
  audio: audioTargets,
  arrays: arrayTargets,
};

const TOKENS = ['null', 'NaN', '-1', '0', '1e308', '1e-320', '99999999999', '[]', '{}', '[', '{', '"', '\n', '\t', ';', ',', ': ', '- ', '*f', '&f ', '!!set ', '<<: ', '__proto__', 'constructor', 'use', 'path', 'name', 'true', '.inf', '\0', '\uFEFF', '-->', '<v a>', '<b>', '\x15', '\r', ' ', 'SPEAKER a 1 0 1 <NA> <NA> b']; // prettier-ignore

/** A few changes: to a byte, a word or a stretch. In a long file most fall near its ends, where the headers are. */
function mutate(original: Uint8Array, random: () => number): Buffer {
  const below = (limit: number) => Math.floor(random() * limit);
  let bytes = Buffer.from(original);
  for (let changes = 1 + below(1 + below(5)); changes > 0; changes--) {
    const near = below(Math.min(bytes.length, 8000));
    const at = random() < 0.7 ? near : Math.max(0, bytes.length - 1 - near);
    const replace = (from: number, to: number, middle: Uint8Array) =>
      Buffer.concat([bytes.subarray(0, from), middle, bytes.subarray(to)]);
    const token = Buffer.from(TOKENS[below(TOKENS.length)]);
    const word = /"[^"]*"|[\w.-]+|$/.exec(bytes.toString('latin1', at, at + 60)) ?? { index: 0, 0: '' };
    const stretch = bytes.subarray(at, at + 1 + below(40));
    bytes = [
      () => replace(at, at + 1, Uint8Array.of(below(256))),
      () => replace(at, at + token.length, token),
      () => replace(at + word.index, at + word.index + word[0].length, token),
      () => replace(at + word.index, at + word.index + word[0].length, token),
      () => replace(at, at, token),
      () => replace(at, at + stretch.length, new Uint8Array()),
      () =>
        replace(at, at, Buffer.concat(Array<Buffer>(random() < 0.9 ? 1 : 2000).fill(random() < 0.5 ? stretch : token))),
      () => bytes.subarray(0, at),
    ][below(8)]();
  }
  return bytes;
}

/** Tries inputs without end, and yields each with its fault, if any. The one being read lies in the folder, in case it hangs. */
export async function* fuzz(family: keyof typeof FAMILIES, folder: string, seed: number) {
  const targets = await FAMILIES[family](folder);
  const random = seededRandom(seed);
  for (const [name, example, read] of targets) {
    writeFileSync(join(folder, name), example);
    await read(join(folder, name));
  }
  for (let i = 0; ; i++) {
    const [name, example, read] = targets[i % targets.length];
    const input = mutate(Buffer.from(example), random);
    writeFileSync(join(folder, name), input);
    let fault: string | undefined;
    try {
      await read(join(folder, name));
    } catch (error) {
      const isClear =
        error instanceof DiaristError &&
        !/Cannot (read|convert)|is not (a function|iterable)|call stack/.test(error.message);
      if (!isClear) fault = (error as Error).stack ?? String(error);
    }
    yield { name, input, fault };
  }
}
