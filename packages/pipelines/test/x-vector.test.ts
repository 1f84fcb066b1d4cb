// The shipped networks against onnxruntime, and the default pipeline under what real rooms do to a recording.
import { audioFromSamples, concatenate, createContext, featuresKind, seededRandom, specOf } from '@diarist/core';
import { openSession } from '@diarist/nn';
import { expect, test } from '@jest/globals';
import { join } from 'node:path';
import { configureStage, frameModel, loadPipeline, modelFolder, readModelConfig } from '../src/index.js';
import { errorsOf, RATE, run, samples, speakersIn } from './sample.js';
import { noise, seconds } from './scenes.js';

const { abs, exp, floor, max, PI, sin } = Math;
const half = samples.length >> 1;

test.each(['speech', 'embedding'] as const)('the %s network gives what onnxruntime makes of its file', async (task) => {
  const folder = modelFolder(`x-vector-${task}`);
  const { window, inputs } = readModelConfig(folder);
  const audio = audioFromSamples(samples.subarray(RATE, RATE + window * RATE), RATE);
  const context = createContext();
  const { data, shape } = await (await configureStage(featuresKind, inputs.features0))(audio, context);
  const session = await openSession(join(folder, 'model.onnx'));
  const { frames: right } = await session.run({ features0: { data, shape: [1, ...shape] } });
  const found = await frameModel({ task })(audio, context);
  expect(found.shape).toEqual(right.shape.slice(1));
  // The products are of 16-bit integers.
  expect(max(...right.data.map((y, i) => abs(y - found.data[i])))).toBeLessThan(5e-3 * max(...right.data.map(abs)));
});

test('a frame does not depend on the chunk that it falls in, nor on audio over 0.6 s later', async () => {
  const long = concatenate(Float32Array, [samples, samples, samples, samples]).subarray(RATE);
  for (const task of ['speech', 'embedding'] as const) {
    const framesOf = async (part: Float32Array) => frameModel({ task })(audioFromSamples(part, RATE), createContext());
    const [whole, start] = [await framesOf(long), await framesOf(long.subarray(0, 5 * RATE))];
    const settled = floor(4.4 / whole.step) * whole.shape[1];
    expect(start.data.subarray(0, settled)).toEqual(whole.data.subarray(0, settled));
    expect(abs(whole.shape[0] * whole.step - long.length / RATE)).toBeLessThan(whole.step);
  }
});

const random = seededRandom(4);
const notes = Array.from({ length: 200 }, () => 196 * 2 ** (floor(15 * random()) / 12));
/** Two lines of plucked notes. */
const music = seconds(15).map((_, i) =>
  [4000, 12000].reduce((sum, length, line) => {
    const turn = (2 * PI * notes[floor(i / length) + 100 * line] * i) / RATE / (1 + line);
    return sum + 0.05 * exp(-(i % length) / length) * (sin(turn) + 0.5 * sin(2 * turn) + 0.3 * sin(3 * turn));
  }, 0),
);
let low = 0;
const rumble = noise(60, 0.2).map((x) => (low += 0.1 * (x - low)));

test.each<[string, Float32Array]>([
  ['a level 10 dB lower from half-way', samples.map((x, i) => (i > half ? 0.316 * x : x))],
  ['a fan that starts half-way', samples.map((x, i) => (i > half ? x + rumble[i] : x))],
  ['music after it', concatenate(Float32Array, [samples, music])],
])('with %s there are still three speakers', async (_, sound) => {
  const found = await run(sound);
  expect([speakersIn(found), errorsOf(found).der < 0.1]).toEqual([3, true]);
});

test.each<[string, Float32Array]>([
  ['music', music],
  ['birdsong', seconds(10).map((_, i) => (i % 5000 < 2000 ? 0.2 * sin(1.1 * i + 1e-4 * (i % 5000) ** 2) : 0))],
  ['thunder', rumble.subarray(0, 12 * RATE).map((x, i) => x * (0.02 + 8 * exp(-(i % 70000) / 15000)))],
  ['hum', seconds(10).map((_, i) => [1, 2, 3, 5].reduce((sum, k) => sum + sin((k * PI * i) / 160) / (20 * k), 0))],
  ['a nearly silent room', noise(10, 4).map((x) => Math.round(x) / 32768)],
])('%s gives no turns', async (_, sound) => {
  expect((await run(sound)).segments).toEqual([]);
});

test('keys take the place of the embedding by one setting', async () => {
  const pipeline = await loadPipeline('x-vector', ['representation=keys']);
  expect(errorsOf(await run(samples, { pipeline, speakers: 3 })).der).toBeLessThan(0.1);
});

test('the embedding fits naming by its name', async () => {
  const { labels = {} } = await run(samples, { pipeline: 'binary-key', embedding: 'x-vector', embeddings: true });
  expect(Object.values(labels).map(({ embedding }) => embedding?.length)).toEqual([128, 128, 128]);
});

test("hybrid's speakers are x-vector's, unless its configuration has options for keys", async () => {
  const keysOf = async (...changes: string[]) => specOf(await loadPipeline('hybrid', changes))?.keys;
  expect(await keysOf()).toMatchObject({ use: 'x-vector' });
  expect(await keysOf('keys.window=480')).toMatchObject({
    use: 'binary-key',
    window: 480,
    distance: { use: 'hinted-distance' },
  });
  expect(await keysOf('keys=x-vector', 'keys.cluster.threshold=0.3')).toMatchObject({ cluster: { threshold: 0.3 } });
});
