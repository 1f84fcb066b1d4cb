// Front ends and pretrained encoders against what scripts/make-references.py recorded of other implementations.
import { audioFromSamples, createContext, type Audio, type Frames, type StageFunction } from '@diarist/core';
import * as nn from '@diarist/nn';
import { describe, expect, test } from '@jest/globals';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { scratchFolder } from '../../io/test/signals.js';
import * as stages from '../src/index.js';

interface Reference {
  shape: number[];
  stride: number;
  values: number[];
}

const { sin, abs, max } = Math;
const { save } = scratchFolder();
const FIXTURES = fileURLToPath(new URL('fixtures', import.meta.url));
const readJson = (...path: string[]): unknown => JSON.parse(readFileSync(join(...path), 'utf8'));
const references = readJson(FIXTURES, 'references.json') as Record<string, Reference>;

function signal(seconds: number): Audio {
  const samples = new Float32Array(Math.round(16000 * seconds)).map((_, i) => {
    const noise = ((((i * i) % 65521) * 40503 + i * 7919) % 65521) / 65521 - 0.5;
    return 0.2 * sin(0.2 * i + 300 * sin(i / 3000)) + 0.2 * noise * (1.1 + sin(i / 1700));
  });
  return audioFromSamples(samples, 16000);
}

const run = (stage: StageFunction<Audio, Frames>, seconds: number) => createContext().call(stage, signal(seconds));

function worst({ data, shape }: Frames, { stride, values, ...expected }: Reference): number {
  expect(shape).toEqual(expected.shape);
  return max(...values.map((value, i) => abs(value - data[i * stride])));
}

const hamming = { window: 0.025, step: 0.01, shape: 'hamming', edges: 'snip', preemphasis: 0.97 } as const;
test.each<[string, number, StageFunction<Audio, Frames>]>([
  ['dcase-mel', 1e-4, stages.dcaseMel()],
  ['kaldi-fbank', 1e-3, stages.kaldiFbank()],
  [
    "kaldi-fbank with Hamming's window",
    1e-3,
    stages.kaldiFbank({ spectrum: stages.spectrum({ ...hamming, skipSilence: false }) }),
  ],
  ['beats-fbank', 1e-4, stages.beatsFbank()],
  ['whisper-mel', 1e-4, stages.whisperMel()],
  ['adaptive-pool', 1e-3, stages.adaptivePool({ frames: 37, features: stages.kaldiFbank() })],
])('%s matches its reference within %d', async (name, tolerance, stage) => {
  expect(worst(await run(stage, 1.3), references[name])).toBeLessThan(tolerance);
});

describe('BEATs', () => {
  const folder = process.env.DIARIST_BEATS ?? FIXTURES;
  const path = join(folder, 'beats.pt');
  const speechBrain = readJson(folder, 'beats.json') as Reference;

  test('matches SpeechBrain within 1e-4, from a PyTorch checkpoint', async () => {
    expect(worst(await run(stages.beats({ path }), 10), speechBrain)).toBeLessThan(1e-4);
  });

  test('and from safetensors, under any name', async () => {
    const { weights, metadata } = await nn.readWeights(path);
    const copy = save('weights.bin', nn.formatSafetensors(weights, { cfg: JSON.stringify(metadata) }));
    expect(worst(await run(stages.beats({ path: copy }), 10), speechBrain)).toBeLessThan(1e-4);
  });

  test('its frequency tokens can be averaged, and longer audio is encoded window by window', async () => {
    const all = await run(stages.beats({ path }), 10);
    const means = await run(stages.beats({ path, tokens: 'mean' }), 25);
    const width = all.shape[1];
    expect(means.shape).toEqual([155, width]);
    expect(means.data[3 * width]).toBeCloseTo(
      [0, 1, 2, 3, 4, 5, 6, 7].reduce((sum, f) => sum + all.data[(24 + f) * width] / 8, 0),
      5,
    );
  });

  test.each<[string, Uint8Array | string, RegExp]>([
    ['cut short', readFileSync(join(FIXTURES, 'beats.pt')).subarray(0, 20000), /cut short, or damaged/],
    ['a web page', '<!doctype html><title>Sign in</title>', /not a safetensors file/],
    ['of another model', nn.formatSafetensors(new Map()), /it is not BEATs/],
  ])('a checkpoint that is %s is named, with the cause', async (name, contents, cause) => {
    const failure = run(stages.beats({ path: save(`${name}.pt`, contents) }), 1);
    await expect(failure).rejects.toThrow(`${name}.pt: `);
    await expect(failure).rejects.toThrow(cause);
  });
});

// It downloads 151 MB once, so it runs only where that is asked for, as in .ci/run.
(process.env.DIARIST_DOWNLOADS ? describe : describe.skip)("Whisper's real weights", () => {
  test('match transformers within 1e-3, on values of up to 10', async () => {
    expect(worst(await run(stages.whisper({ window: 30 }), 30), references.whisper)).toBeLessThan(1e-3);
  });

  test('can stop early, and in integers stay within 10 % of the reference', async () => {
    const { stride, values } = references["whisper's second layer"];
    const exact = await run(stages.whisper({ window: 30, layers: 2 }), 30);
    expect(worst(exact, references["whisper's second layer"])).toBeLessThan(1e-3);
    const { data } = await run(stages.whisper({ window: 30, layers: 2, precision: 'int8' }), 30);
    expect(Math.hypot(...values.map((value, i) => value - data[i * stride]))).toBeLessThan(0.1 * Math.hypot(...values));
  });
});

describe('an ONNX file', () => {
  const model = (shape: number[], build: (x: nn.Value) => nn.Value) =>
    save(`${String(shape)}.onnx`, nn.writeOnnx({ outputs: { y: build(nn.input('x', shape)) } }));

  test('can take samples, and its frames share the time', async () => {
    const path = model([nn.ANY, 16000], (x) => nn.sum(nn.reshape(nn.mul(x, x), [nn.ANY, 10, 1600]), [2]));
    const frames = await run(stages.onnxEncoder({ path, window: 1 }), 2.35);
    expect(frames).toMatchObject({ shape: [24, 1], start: 0.05, step: 0.1 });
    const [samples] = signal(2.35).blocks({ start: 1.2, end: 1.3 }) as Iterable<Float32Array>;
    expect(frames.data[12]).toBeCloseTo(
      samples.reduce((sum, x) => sum + x * x, 0),
      2,
    );
  });

  test('can take features with time last', async () => {
    const options = { window: 1, layout: 'width-time', features: stages.whisperMel() } as const;
    const frames = await run(stages.onnxEncoder({ ...options, path: model([1, 80, 100], nn.swap) }), 1);
    expect(frames.data).toEqual((await run(stages.whisperMel(), 1)).data);
  });

  test('that gives no frames, or is not one, is explained', async () => {
    const flat = stages.onnxEncoder({ path: model([1, 8000], nn.relu), window: 0.5 });
    await expect(run(flat, 1)).rejects.toThrow('not [batch, time, width]');
    await expect(run(stages.onnxEncoder({ path: save('text.onnx', 'no') }), 1)).rejects.toThrow(
      'text.onnx: onnxruntime cannot',
    );
  });
});
