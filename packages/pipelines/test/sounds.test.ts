// The shipped sound models, on made-up scenes and on inputs that break diarizers.
import { audioFromSamples, concatenate, readSamples, seededRandom, type Annotation } from '@diarist/core';
import { resampleAudio } from '@diarist/io';
import { describe, expect, test } from '@jest/globals';
import { scratchFolder } from '../../io/test/signals.js';
import { wav } from '../../io/test/wav.js';
import { diarize, diarizeAll, type DiarizeOptions } from '../src/index.js';
import { errorsOf, RATE, reference, run, samples as talk, speakersIn } from './sample.js';

const { sin, PI, max, min, round } = Math;
const { save } = scratchFolder();
const seconds = (length: number) => new Float32Array(round(length * RATE));
const noise = (length: number, level: number) => seconds(length).map(seededRandom(1)).map((x) => level * (x - 0.5)); // prettier-ignore

const speech = talk.subarray(0.5 * RATE, 3.5 * RATE);
const SOUNDS: Record<string, (i: number) => number> = {
  speech: (i) => speech[i],
  ringing: (i) =>
    0.06 *
    (sin((2 * PI * 2100 * i) / RATE) + sin((2 * PI * 2750 * i) / RATE)) *
    (1 + 0.5 * sin((2 * PI * 20 * i) / RATE)),
  machine: (i) => 0.15 * ((((117 * i) / RATE) % 1) - 0.5) + 0.1 * rush[i % rush.length],
};
const rush = noise(7, 1);

function scene(duration: number, ...events: [string, number, number][]) {
  const samples = noise(duration, 0.003);
  for (const [label, start, end] of events)
    for (let i = 0; i < (end - start) * RATE; i++) samples[round(start * RATE) + i] += SOUNDS[label](i);
  return {
    samples,
    truth: { id: reference.id, segments: events.map(([label, start, end]) => ({ label, start, end })) },
  };
}

const short = scene(10, ['speech', 0.5, 3.5], ['ringing', 4.5, 6.5], ['ringing', 7.5, 9.5]);
const pipelines = ['events', 'sed', ...(process.env.DIARIST_DOWNLOADS ? ['events-whisper'] : [])];

describe.each(pipelines)('%s', (pipeline) => {
  const find = async (signal: Float32Array, options?: DiarizeOptions) => {
    const found = await run(signal, { pipeline, ...options });
    found.segments.forEach(({ start, end, confidence = NaN }, i) => {
      expect(start >= (i > 0 ? found.segments[i - 1].start : 0) && start < end && end <= signal.length / RATE).toBe(
        true,
      );
      expect(confidence > 0 && confidence <= 1).toBe(true);
    });
    const labels = [...new Set(found.segments.map(({ label }) => label))];
    expect(Object.keys(found.labels ?? {})).toEqual(labels);
    if (pipeline !== 'sed') expect(labels).toEqual(labels.map((_, i) => `sound${i + 1}`));
    return found;
  };
  // The ringing is none of the closed set's classes, so that is held only to the speech.
  const known = ({ id, segments }: Annotation) => ({
    id,
    segments: segments.filter(({ label }) => pipeline !== 'sed' || label === 'speech'),
  });
  const derOf = (found: Annotation) => errorsOf(known(found), known(short.truth)).der;

  test.each([0, 0.001, 0.033, 2, 9.99, 10.01, 10.1])('%d s of audio give a result', async (length) => {
    expect((await find(talk.subarray(RATE, RATE + round(length * RATE)))).duration).toBeCloseTo(length, 4);
  });

  test.each<[string, Float32Array]>([
    ['silence', seconds(5)],
    ['a constant', seconds(5).fill(0.3)],
    ['a minute of steady noise', noise(60, 0.1)],
    ['a minute of a steady machine', scene(60, ['machine', 0, 60]).samples],
  ])('%s gives no events', async (_, signal) => {
    expect((await find(signal)).segments).toEqual([]);
  });

  test.each<[string, (sample: number, i: number) => number]>([
    ['nothing wrong', (sample) => sample],
    ['a hole of digital silence', (sample, i) => (Math.abs(i / RATE - 4) < 0.4 ? 0 : sample)],
    ['clipping', (sample) => max(-1, min(1, 6 * sample))],
    ['a DC offset', (sample) => sample + 0.3],
    ['a very low level', (sample) => 1e-4 * sample],
  ])('with %s, speech and a ringing are found', async (_, damage) => {
    expect(derOf(await find(short.samples.map(damage)))).toBeLessThan(0.25);
  });

  test.each([8000, 44100])('so they are at %i Hz, on one channel of two', async (rate) => {
    const sounds = await readSamples(resampleAudio(audioFromSamples(short.samples, RATE), rate));
    const path = save('stereo.wav', wav([new Float32Array(sounds.length), sounds], { rate }));
    expect(derOf(await diarize(path, { pipeline }))).toBeLessThan(0.25);
  });

  test('silence in front moves every event by that much', async () => {
    const shift = 53417 / RATE;
    const { segments } = await find(short.samples);
    const moved = segments.map((found) => ({
      ...found,
      start: expect.closeTo(found.start + shift, 5),
      end: expect.closeTo(found.end + shift, 5),
    }));
    expect((await find(concatenate(Float32Array, [seconds(shift), short.samples]))).segments).toEqual(moved);
  });

  test('the result does not depend on the threads, or on what runs beside it', async () => {
    const paths = ['a', 'b', 'c'].map((name) => save(`batch/${name}.wav`, wav([talk], {})));
    const { segments } = await diarize(paths[0], { pipeline, threads: 2 });
    for await (const { annotation } of diarizeAll(paths, { pipeline, threads: 2 }))
      expect(annotation?.segments).toEqual(segments);
  });
});

describe('events, on a long recording', () => {
  const { samples, truth } = scene(
    700,
    ['ringing', 5, 8],
    ['machine', 40, 100],
    ['speech', 300, 303],
    ['ringing', 650, 653],
  );

  test('a steady sound that fills many windows is one event, and a sound that returns has its old label', async () => {
    const found = await run(samples, { pipeline: 'events' });
    const at = (time: number) => found.segments.filter(({ start, end }) => start <= time && time < end);
    expect(at(70)).toMatchObject([{ start: expect.closeTo(40, 0), end: expect.closeTo(100, 0) }]);
    expect(at(651).map(({ label }) => label)).toEqual(at(6).map(({ label }) => label));
    expect([speakersIn(found), errorsOf(found, truth).der < 0.05]).toEqual([3, true]);
  });

  test.each([1, 2, 5])('%i labels can be asked for', async (speakers) => {
    expect(speakersIn(await run(samples.subarray(0, 120 * RATE), { pipeline: 'events', speakers }))).toBe(speakers);
  });
});

test('sed names speech', async () => {
  expect((await run(short.samples, { pipeline: 'sed' })).segments[0].label).toBe('speech');
});

test.each(['events-paper', 'sed-paper'])('%s says how to get its weights', async (pipeline) => {
  await expect(run(seconds(1), { pipeline })).rejects.toThrow('Train some with "diarist train"');
});
