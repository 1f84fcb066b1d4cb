// Inputs that break diarizers. Every built-in pipeline for speakers is held to all of them.
import { concatenate, readSamples, seededRandom, audioFromSamples, type Annotation } from '@diarist/core';
import { resampleAudio } from '@diarist/io';
import { describe, expect, test } from '@jest/globals';
import { scratchFolder } from '../../io/test/signals.js';
import { wav } from '../../io/test/wav.js';
import { diarize, type DiarizeOptions } from '../src/index.js';
import { embedding, errorsOf, RATE, run, samples, speakersIn } from './sample.js';

const { sin, PI, max, min, round } = Math;
const { save } = scratchFolder();
const random = seededRandom(1);
const seconds = (length: number) => new Float32Array(round(length * RATE));
const join = (...parts: Float32Array[]) => concatenate(Float32Array, parts);

function expectWellFormed({ segments, duration = NaN }: Annotation): void {
  segments.forEach(({ start, end }, i) => {
    expect(start >= (i > 0 ? segments[i - 1].start : 0) && start < end && end <= duration).toBe(true);
  });
  const labels = [...new Set(segments.map(({ label }) => label))];
  expect(labels).toEqual(labels.map((_, i) => `speaker${i + 1}`));
}

const NETWORKS = process.env.DIARIST_DOWNLOADS ? ['hybrid', 'cascade', 'neural'] : [];
const pipelines = ['binary-key', 'binary-key-2011', 'binary-key-2018', 'gmm-bic', ...NETWORKS];

describe.each(pipelines)('%s', (use) => {
  const pipeline = { use, ...(['cascade', 'neural'].includes(use) && { embedding: { path: embedding } }) };
  // Ts never answers one and often too many, and the baseline's threshold does not hold at every bandwidth. They are told.
  const counts = use !== 'binary-key-2011';
  const told = counts && use !== 'gmm-bic' ? {} : { speakers: 3 };
  // The reference is tight around each word, and a network's turns are not.
  const nearly = NETWORKS.includes(use) ? 0.1 : 0.05;
  const find = async (signal: Float32Array, options?: DiarizeOptions) => {
    const found = await run(signal, { pipeline, ...options });
    expectWellFormed(found);
    return found;
  };

  test.each([0, 0.001, 0.019, 0.033, 0.2, 1.01, 2, 2.013, 4.1])('%d s of audio give a result', async (length) => {
    const part = samples.subarray(RATE, RATE + round(length * RATE));
    expect(speakersIn(await find(part))).toBeLessThanOrEqual(1);
    // Keys cannot split under 1.5 s of speech, and a network's channels may.
    const possible = length === 0 ? [0] : length >= 1.5 ? [2] : use === 'neural' ? [1, 2] : [1];
    expect(possible).toContain(speakersIn(await find(part, { speakers: 2, speech: [{ start: 0, end: 9 }] })));
  });

  test.each<[string, (i: number) => number]>([
    ['silence', () => 0],
    ['a constant', () => 0.3],
    ['steady noise', () => random() - 0.5],
    ['a pure tone', (i) => 0.5 * sin((2 * PI * 440 * i) / RATE)],
    ['a buzz', (i) => (((117 * i) / RATE) % 1) - 0.5],
    ['beeps over faint noise', (i) => (i % 32000 < 9000 ? 0.5 * sin(0.17 * i) : 0) + 0.002 * random()],
  ])('%s gives no turns', async (_, signal) => {
    expect((await find(seconds(20).map((_, i) => signal(i)))).segments).toEqual([]);
  });

  const sometimes = (i: number) => i % (7 * RATE) > 6.6 * RATE;
  test.each<[string, (sample: number, i: number) => number]>([
    ['nothing wrong', (sample) => sample],
    ['holes of digital silence', (sample, i) => (sometimes(i) ? 0 : sample)],
    ['a noise gate', (sample) => (Math.abs(sample) < 0.005 ? 0 : sample)],
    ['bleeps', (sample, i) => (sometimes(i) ? 0.5 * sin((2 * PI * i) / 16) : sample)],
    ['clipping', (sample) => max(-1, min(1, 12 * sample))],
    ['a DC offset', (sample) => sample + 0.3],
    ['a very low level', (sample) => 1e-5 * sample],
  ])('with %s the three speakers are found', async (_, damage) => {
    const found = await find(samples.map(damage), counts ? {} : told);
    expect(speakersIn(found)).toBe(3);
    expect(errorsOf(found).der).toBeLessThan(0.07 + nearly);
  });

  test.each([8000, 44100, 96000])('so they are at %i Hz, on one channel of two', async (rate) => {
    const voices = await readSamples(resampleAudio(audioFromSamples(samples, RATE), rate));
    const path = save('stereo.wav', wav([new Float32Array(voices.length), voices], { rate }));
    expect(errorsOf(await diarize(path, { pipeline, ...told })).der).toBeLessThan(nearly);
    expect((await diarize(path, { pipeline, channel: 1 })).segments).toEqual([]);
  });

  test('and in 8 bits', async () => {
    expect(
      errorsOf(await diarize(save('coarse.wav', wav([samples], { bits: 8 })), { pipeline, ...told })).der,
    ).toBeLessThan(nearly);
  });

  test('silence in front moves every turn by that much', async () => {
    const shift = 53417 / RATE;
    const moved = (await find(samples)).segments.map(({ start, end, label }) => ({
      start: expect.closeTo(start + shift, 5),
      end: expect.closeTo(end + shift, 5),
      label,
    }));
    expect((await find(join(seconds(shift), samples))).segments).toMatchObject(moved);
  });

  test('the result does not depend on what ran before, or beside it', async () => {
    const first = await find(samples);
    const [, again] = await Promise.all([find(samples.toReversed()), find(samples, { threads: 1 })]);
    expect(again).toEqual(first);
  });

  (counts ? test : test.skip)('one speaker is a possible answer', async () => {
    const turns = [
      [0, 6.7],
      [24.2, 31.6],
      [43.8, 48.4],
    ];
    expect(
      speakersIn(await find(join(...turns.map(([start, end]) => samples.subarray(start * RATE, end * RATE))))),
    ).toBe(1);
  });

  (counts ? test : test.skip).each([0, 160])(
    'looping a conversation ten times, %i samples off the frames, grows no speakers',
    async (offset) => {
      const loop = samples.subarray(0, 53.5 * RATE + offset);
      const found = await find(join(...Array<Float32Array>(10).fill(loop)));
      const last = found.segments.filter(({ start }) => start > (9 * loop.length) / RATE);
      expect([speakersIn(found), speakersIn({ ...found, segments: last })]).toEqual([3, 3]);
    },
  );

  test.each<[DiarizeOptions, number]>([
    [{ speakers: 1 }, 1],
    [{ speakers: 2 }, 2],
    [{ speakers: 12 }, 12],
    [{ minSpeakers: 5 }, 5],
    [{ maxSpeakers: 2 }, 2],
    [{ minSpeakers: 2, maxSpeakers: 9 }, 3],
  ])('%j is met, and by default gives %i speakers', async (options, count) => {
    const found = speakersIn(await find(samples, options));
    const { speakers, minSpeakers = speakers ?? 1, maxSpeakers = speakers ?? Infinity } = options;
    expect(minSpeakers <= found && found <= maxSpeakers).toBe(true);
    if (use === 'binary-key') expect(found).toBe(count);
  });

  test('a count that cannot be met is explained', async () => {
    const warnings: string[] = [];
    for (const signal of [seconds(3), samples.subarray(0, 3 * RATE)])
      await find(signal, { speakers: 9, onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([
      'Found 0 of the 9 speakers asked for: there is no speech.',
      expect.stringMatching(/s of speech is too little/),
    ]);
  });
});
