// Every preset's turns on audio that is hard enough to tell the presets apart. A change that is meant to move them writes
// them again with DIARIST_GOLDEN=write. The specs are as each preset was first stored, and are never written again.
import { concatenate, type Annotation, type Spec } from '@diarist/core';
import { afterAll, describe, expect, test } from '@jest/globals';
import { readFileSync, writeFileSync } from 'node:fs';
import { configure, withValue } from '../src/index.js';
import { errorsOf, RATE, run, samples, speakersIn, tinyModels } from './sample.js';
import { noise, scene } from './scenes.js';

const file = (name: string) => new URL(`fixtures/${name}.json`, import.meta.url);
const specs = JSON.parse(readFileSync(file('stored-specs'), 'utf8')) as Record<string, Spec>;
const golden = JSON.parse(readFileSync(file('golden'), 'utf8')) as Record<string, string>;
const { DIARIST_GOLDEN, DIARIST_DOWNLOADS } = process.env;

/** The conversation, then the same a tenth faster, which makes three similar voices, with overlap and noise. */
const faster = Float32Array.from({ length: samples.length / 1.1 - 1 }, (_, i) => samples[Math.round(1.1 * i)]);
const hiss = noise(7, 0.01);
const talk = concatenate(Float32Array, [samples, faster]).map(
  (x, i) =>
    x + hiss[i % hiss.length] + (i % (12 * RATE) > 10 * RATE ? 0.7 * faster[(i + 5 * RATE) % faster.length] : 0),
);
const { samples: sounds } = scene(
  32,
  ['speech', 1, 4],
  ['ringing', 3, 7],
  ['machine', 9, 15],
  ['speech', 13, 16],
  ['ringing', 21, 23],
  ['machine', 22, 26],
  ['speech', 27, 30],
);

const { embedding, segmentation } = tinyModels;
const tiny = { 'model.path': segmentation };
const embedded = { 'embedding.path': embedding };
/** Presets that have moved on from their stored specs. */
const MOVED = ['x-vector', 'binary-key', 'hybrid', 'cascade', 'neural'];
/** Each case's name, which begins with its preset, and its changes. One named `today` runs the preset, not its stored spec. */
const CASES: [string, Record<string, unknown>?][] = [
  ['x-vector'],
  ['binary-key'],
  ['binary-key in windows', { window: 15 }],
  ['binary-key-2011'],
  ['binary-key-2018'],
  ['gmm-bic'],
  ['hybrid tiny', tiny],
  ['cascade tiny', { ...tiny, ...embedded }],
  ['neural tiny', { ...tiny, ...embedded }],
  ['binary-key today'],
  ['hybrid tiny today', tiny],
  ['events'],
  ['events-wild'],
  ['sed'],
];
if (DIARIST_DOWNLOADS) CASES.push(['hybrid'], ['cascade', embedded], ['neural', embedded], ['events-whisper']);

const format = ({ segments }: Annotation) =>
  segments.map(({ start, end, label }) => `${start.toFixed(3)} ${end.toFixed(3)} ${label}`).join(',');
const parse = (text: string): Annotation => ({
  id: 'golden',
  segments: text.split(',').map((turn) => turn.split(' ')).map(([start, end, label]) => ({ start: +start, end: +end, label })),
}); // prettier-ignore

describe.each(CASES.map(([name, changes = {}]) => ({ name, changes })))('$name', ({ name, changes }) => {
  const stored = specs[name.split(' ')[0]];
  const pipeline = Object.entries(changes).reduce<Record<string, unknown>>(
    (config, [path, value]) => withValue(config, path.split('.'), value),
    name.endsWith('today') ? { use: stored.use } : stored,
  );
  const ofSounds = 'link' in stored && 'model' in stored;

  test.each([undefined, ofSounds ? 2 : 4, ...('model' in stored ? [9] : [])])(
    'with a count of %s',
    async (speakers) => {
      const warnings: string[] = [];
      const found = await run(ofSounds ? sounds : talk, {
        pipeline,
        speakers,
        onWarning: (text) => warnings.push(text),
      });
      const key = `${name}: ${speakers ?? 'free'}`;
      if (DIARIST_GOLDEN) golden[key] = format(found);
      expect(warnings.filter((text) => !text.startsWith('Found '))).toEqual([]);
      // onnxruntime rounds differently on each kind of processor, which may move a frame.
      if ('model' in stored) expect(errorsOf(found, parse(golden[key])).der).toBeLessThan(0.005);
      else expect(format(found)).toBe(golden[key]);
      expect(speakersIn(found)).toBe(speakersIn(parse(golden[key])));
    },
  );
});

test('the audio tells every case apart', () => {
  const free = Object.entries(golden).filter(([key]) => key.endsWith('free') && !key.includes('today'));
  expect(new Set(free.map(([, turns]) => turns)).size).toBe(free.length);
});

test.each(Object.keys(specs))(
  'the stored spec of %s opens whole, and is the preset unless that moved',
  async (name) => {
    expect((await configure(specs[name])).spec).toMatchObject(specs[name]);
    if (MOVED.includes(name)) return;
    const unpinned = JSON.stringify((await configure(name)).spec).replace(/(?<=-LM)@\w+|#sha256=\w+/g, '');
    expect(JSON.parse(unpinned)).toMatchObject(specs[name]);
  },
);

afterAll(() => {
  if (DIARIST_GOLDEN) writeFileSync(file('golden'), `${JSON.stringify(golden, null, 2)}\n`);
});
