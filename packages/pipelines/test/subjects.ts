// Each pipeline, with a recording that it should get right and the signals in which it should find nothing.
import type { Annotation } from '@diarist/core';
import { expect } from '@jest/globals';
import type { DiarizeOptions } from '../src/index.js';
import { embedding, errorsOf, RATE, run, samples } from './sample.js';
import { noise, scene, seconds, short } from './scenes.js';

type Damage = (sample: number, i: number) => number;

const { sin, abs, PI } = Math;
const signal = (sample: (i: number) => number) => seconds(20).map((_, i) => sample(i));
const sometimes = (i: number) => i % (7 * RATE) > 6.6 * RATE;
const hiss = noise(20, 0.002);

const ofSpeakers = (use: string) => ({
  use,
  pipeline: { use, ...(['cascade', 'neural'].includes(use) && { embedding: { path: embedding } }) } as Record<
    string,
    unknown
  >,
  word: 'speaker' as string | undefined,
  samples,
  count: 3 as number | undefined,
  errorOf: (found: Annotation) => errorsOf(found).der,
  /** The DER that it stays under. The reference is tight around each word, and a network's turns are not. */
  bound: ['x-vector', 'hybrid', 'cascade', 'neural'].includes(use) ? 0.1 : 0.05,
  /** The share that the damages take out of the recording. */
  lost: 0.07,
  /** Ts often answers too many, and the baseline's threshold does not hold at every bandwidth. They are told the count. */
  told: ['binary-key-2011', 'gmm-bic'].includes(use) ? { speakers: 3 } : {},
  clipping: 12,
  faint: 1e-5,
  nothing: {
    silence: seconds(20),
    'a constant': signal(() => 0.3),
    'steady noise': noise(20, 1),
    'a pure tone': signal((i) => 0.5 * sin((2 * PI * 440 * i) / RATE)),
    'a buzz': signal((i) => (((117 * i) / RATE) % 1) - 0.5),
    'beeps over faint noise': signal((i) => (i % 32000 < 9000 ? 0.5 * sin(0.17 * i) : 0) + hiss[i]),
  } as Record<string, Float32Array>,
  damages: {
    'holes of digital silence': (sample, i) => (sometimes(i) ? 0 : sample),
    'a noise gate': (sample) => (abs(sample) < 0.005 ? 0 : sample),
    bleeps: (sample, i) => (sometimes(i) ? 0.5 * sin((2 * PI * i) / 16) : sample),
  } as Record<string, Damage>,
});

type Subject = ReturnType<typeof ofSpeakers>;

function ofSounds(use: string): Subject {
  // The ringing is none of the closed set's classes, so that is held only to the speech.
  const known = ({ id, segments }: Annotation) => ({
    id,
    segments: segments.filter(({ label }) => use !== 'sed' || label === 'speech'),
  });
  return {
    ...ofSpeakers(use),
    word: use === 'sed' ? undefined : 'sound',
    samples: short.samples,
    count: undefined,
    errorOf: (found) => errorsOf(known(found), known(short.truth)).der,
    bound: 0.25,
    lost: 0,
    clipping: 6,
    faint: 1e-4,
    nothing: {
      silence: seconds(5),
      'a constant': seconds(5).fill(0.3),
      'a minute of steady noise': noise(60, 0.1),
      'a minute of a steady machine': scene(60, ['machine', 0, 60]).samples,
    },
    damages: { 'a hole of digital silence': (sample, i) => (abs(i / RATE - 4) < 0.4 ? 0 : sample) },
  };
}

export const ALL = [
  { ...ofSpeakers('combine'), pipeline: { use: 'combine', first: 'binary-key' } },
  // A new voice has another's label at first, and a false label cannot be taken back. The latency only makes it quicker.
  { ...ofSpeakers('stream'), pipeline: { use: 'stream', latency: 5 }, bound: 0.2, count: undefined },
  ...['x-vector', 'binary-key', 'binary-key-2011', 'binary-key-2018', 'gmm-bic', 'hybrid', 'cascade', 'neural'].map(
    ofSpeakers,
  ),
  ...['events', 'events-whisper', 'events-wild', 'sed'].map(ofSounds),
];

const DOWNLOADING = ['hybrid', 'cascade', 'neural', 'events-whisper'];
export const SUBJECTS = ALL.filter(({ use }) => process.env.DIARIST_DOWNLOADS ?? !DOWNLOADING.includes(use));

/** A function that runs a pipeline, and checks what holds for every result. */
export function finder({ pipeline, word }: Subject) {
  return async (sound: Float32Array, options?: DiarizeOptions) => {
    const found = await run(sound, { pipeline, ...options });
    const { segments, labels: details } = found;
    segments.forEach(({ start, end, confidence = 1 }, i) => {
      expect(start >= (i > 0 ? segments[i - 1].start : 0) && start < end && end <= sound.length / RATE).toBe(true);
      expect(confidence > 0 && confidence <= 1).toBe(true);
    });
    const labels = [...new Set(segments.map(({ label }) => label))];
    if (word) expect(labels).toEqual(labels.map((_, i) => `${word}${i + 1}`));
    if (details) expect(Object.keys(details)).toEqual(labels);
    return found;
  };
}
