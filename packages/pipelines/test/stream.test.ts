// The promises of a stream, on the demo's conversation of three voices.
import {
  audioFromSamples,
  concatenate,
  createContext,
  crop,
  toTimeline,
  joinFrames,
  joinTurns,
  openLive,
  readSamples,
  seededRandom,
  totalDuration,
  within,
} from '@diarist/core';
import { formatWav, resampleAudio } from '@diarist/io';
import { expect, test } from '@jest/globals';
import { scratchFolder } from '../../io/test/signals.js';
import {
  frameModel,
  loadPipeline,
  openStream,
  stream,
  toTransformStream,
  type OpenStreamOptions,
  type Piece,
} from '../src/index.js';
import { errorsOf, RATE, reference, run, samples } from './sample.js';
import { noise, seconds } from './scenes.js';

const { folder, save } = scratchFolder();
/** Two of the voices speak in it. */
const opening = samples.subarray(0, 13.4 * RATE);
const labelsOf = (pieces: readonly { label: string }[]) => [...new Set(pieces.map(({ label }) => label))];

/** Each piece, with the seconds that had been pushed when it came. */
async function play(sound: Float32Array, options: OpenStreamOptions = {}, size = () => 1600) {
  const turns = await openStream(options);
  const pieces: Piece[] = [];
  const pushed: number[] = [];
  const note = (fresh: Piece[], at: number) => {
    pieces.push(...fresh);
    pushed.push(...fresh.map(() => at / (options.sampleRate ?? RATE)));
  };
  for (let at = 0; at < sound.length;)
    note(await turns.push(sound.subarray(at, (at += size()))), Math.min(at, sound.length));
  note(await turns.end(), sound.length);
  return { pieces, pushed };
}

const { pieces: whole } = await play(samples);

test.each(['speech', 'embedding'] as const)('the %s network gives the frames of the whole recording', async (task) => {
  const [model, context] = [frameModel({ task, cepstra: 8 }), createContext()];
  const sound = samples.subarray(RATE, 5 * RATE + 77);
  const live = await openLive(model, context);
  const first = await live.push(sound.subarray(0, 30001));
  await live.rest();
  const found = joinFrames(first, await live.push(sound.subarray(30001)), await live.rest());
  const right = await model(audioFromSamples(sound, RATE), context);
  expect(found).toEqual({ ...right, start: expect.closeTo(right.start, 9) });
});

test('it finds the three voices, and numbers them as they come', () => {
  expect(labelsOf(whole)).toEqual(['speaker1', 'speaker2', 'speaker3']);
  expect(errorsOf({ id: 'a', segments: joinTurns(whole) }).der).toBeLessThan(0.15);
  // No moment is printed twice for one label.
  expect(totalDuration(joinTurns(whole))).toBeCloseTo(totalDuration(whole), 4);
});

test.each([
  [0.2, 16000],
  [1, 44100],
  [5, 8000],
])('a latency of %d s is kept at %i Hz, however the samples are cut', async (latency, sampleRate) => {
  const sound = await readSamples(resampleAudio(audioFromSamples(opening.subarray(0, 10 * RATE), RATE), sampleRate));
  const random = seededRandom(latency);
  const { pieces, pushed } = await play(sound, { latency, sampleRate }, () => Math.floor((random() * sampleRate) / 50));
  expect(totalDuration(pieces)).toBeGreaterThan(4);
  expect(
    pieces.filter(({ start, end, heard }, i) => pushed[i] > start + latency || heard > pushed[i] || end > heard),
  ).toEqual([]);
  expect((await play(sound, { latency, sampleRate }, () => sound.length)).pieces).toEqual(pieces);
});

test('what is printed does not depend on the audio to come, and the pipeline and the TransformStream agree', async () => {
  const { readable, writable } = toTransformStream(await openStream());
  const writer = writable.getWriter();
  void Promise.all([writer.write(opening), writer.close()]);
  const pieces: Piece[] = [];
  for await (const piece of readable) pieces.push(piece);
  const early = (all: Piece[]) => all.filter(({ heard }) => heard < 13.3);
  expect(early(pieces)).toEqual(early(whole));
  expect((await run(opening, { pipeline: 'stream' })).segments).toEqual(joinTurns(pieces));
});

test('a voice whose speech has left the memory gets its old label', async () => {
  const { pieces } = await play(concatenate(Float32Array, [samples, samples.subarray(32 * RATE), opening]), {
    pipeline: stream({ memory: 30, latency: 3 }),
  });
  const again = within(pieces, { start: (2 * samples.length) / RATE - 32, end: Infinity });
  const labelsAt = (all: readonly Piece[]) =>
    [2.5, 12].map((start) => within(all, { start, end: start + 0.01 })[0].label);
  expect([labelsAt(pieces), labelsAt(again)]).toEqual([
    ['speaker1', 'speaker2'],
    ['speaker1', 'speaker2'],
  ]);
});

test('the count is kept to its bound', async () => {
  expect(labelsOf((await play(samples.subarray(0, 24 * RATE), { maxSpeakers: 2, latency: 3 })).pieces)).toHaveLength(2);
});

test.each([1, 60])(
  'at a latency of %i s, even one voice has the least count after 30 s of speech for each',
  async (latency) => {
    const voice = samples.subarray(0.6 * RATE, 6.6 * RATE);
    const sound = concatenate(Float32Array, Array<Float32Array>(16).fill(voice));
    const warnings: string[] = [];
    const { pieces } = await play(sound, { latency, minSpeakers: 9, onWarning: (text) => warnings.push(text) });
    const firsts = labelsOf(pieces).map((own) => pieces.findIndex(({ label }) => label === own));
    const late = firsts.filter((first, i) => totalDuration(toTimeline(pieces.slice(0, first))) > 30 * (i + 1));
    expect([firsts.length >= 2, late]).toEqual([true, []]);
    expect(warnings).toEqual([
      `Found ${firsts.length} of the 9 speakers asked for: a stream may need 30 s of speech for each.`,
    ]);
  },
);

test('enrolled voices are named from their first turn', async () => {
  const names = labelsOf(reference.segments).slice(0, 2);
  for (const name of names) {
    const later = reference.segments.filter(({ label, start }) => label === name && start > 17);
    const parts = later.map(({ start, end }) => samples.subarray(start * RATE, end * RATE));
    save(`voices/${name}.wav`, formatWav(concatenate(Float32Array, parts), RATE));
  }
  const { pieces } = await play(opening, { voices: `${folder}/voices` });
  for (const name of names) {
    const turn = toTimeline(reference.segments.filter(({ label, end }) => label === name && end < 13.4));
    const named = crop(
      pieces.filter(({ label }) => label === name),
      turn,
    );
    expect(named[0].start).toBeLessThan(turn[0].start + 1);
    expect(totalDuration(named)).toBeGreaterThan(0.6 * totalDuration(turn));
  }
});

test('silence in front only moves the turns, and what is no speech has none', async () => {
  const shift = 53417 / RATE;
  const { pieces } = await play(concatenate(Float32Array, [seconds(shift), opening.subarray(0, 5 * RATE)]));
  const starts = (all: Piece[], by: number) => all.slice(0, 12).map(({ start }) => Math.round(1e4 * (start - by)));
  expect(starts(pieces, shift)).toEqual(starts(whole, 0));
  const tone = seconds(3).map((_, i) => Math.sin(0.17 * i) / 2);
  for (const sound of [seconds(0), seconds(2), seconds(0.001).fill(0.3), noise(3, 1), tone])
    expect((await play(sound)).pieces).toEqual([]);
});

test('what cannot work is refused', async () => {
  await expect(openStream({ latency: 0.1 })).rejects.toThrow('latency cannot be 0.1');
  await expect(openStream({ sampleRate: 12 })).rejects.toThrow('12 Hz');
  await expect(openStream({ pipeline: await loadPipeline() })).rejects.toThrow('x-vector needs the whole recording');
  await expect(openStream({ pipeline: await loadPipeline('stream', ['speech=energy']) })).rejects.toThrow(
    'A stream cannot use',
  );
  const turns = await openStream();
  await expect(turns.push(Float32Array.of(0, NaN))).rejects.toThrow('NaN');
  expect(await turns.end()).toEqual([]);
  await expect(turns.push(opening)).rejects.toThrow('has ended');
});
