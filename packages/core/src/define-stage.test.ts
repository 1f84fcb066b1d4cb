import { expect, test } from '@jest/globals';
import * as z from 'zod';
import { audioFromSamples } from './audio.js';
import { createContext } from './context.js';
import { definePreset, defineStage } from './define-stage.js';
import { featuresKind, speechKind } from './kinds.js';
import { slot } from './stage.js';

const fixed = defineStage({
  name: 'fixed',
  kind: speechKind,
  description: 'Speech from zero on.',
  options: { end: z.number().positive().default(1).describe('Seconds.') },
  run: (_, { end }) => [{ start: 0, end }],
});
const relay = defineStage({
  name: 'relay',
  kind: speechKind,
  description: 'Whatever its slot says.',
  slots: { inner: slot(speechKind, 'A detector.', fixed()) },
  run: (audio, { inner }, context) => context.call(inner, audio),
});
const audio = audioFromSamples(new Float32Array(8), 8);

test('a spec holds every option and slot, defaults included', () => {
  expect(relay().spec).toEqual({ use: 'relay', inner: { use: 'fixed', end: 1 } });
});

test('a bare function fills a slot, and leaves the stage without a spec', async () => {
  const stage = relay({ inner: () => [{ start: 2, end: 3 }] });
  expect(stage.spec).toBeUndefined();
  expect(await stage(audio, createContext())).toEqual([{ start: 2, end: 3 }]);
});

test('a preset changes the defaults and keeps the rest', () => {
  const long = definePreset(fixed, { name: 'long', description: '', config: { end: 9 } });
  expect([long().spec, long({ end: 2 }).spec]).toEqual([
    { use: 'long', end: 9 },
    { use: 'long', end: 2 },
  ]);
  expect(() => long({ end: -1 })).toThrow('long.end cannot be -1');
});

test('a wrong option or kind of stage is refused, with the choices', () => {
  const frames = defineStage({
    name: 'frames',
    kind: featuresKind,
    description: '',
    run: () => ({ data: new Float32Array(0), shape: [0, 1], start: 0, step: 1 }),
  });
  expect(() => fixed({ ned: 1 } as never)).toThrow('fixed has no option "ned". It takes: end.');
  expect(() => relay({ inner: frames() as never })).toThrow(
    'relay.inner needs a stage of kind "speech", and frames is of kind "features"',
  );
  expect(() => relay({ inner: fixed as never })).toThrow('Call the factory first');
});

test('an output that breaks the contract names its slot', async () => {
  await expect(relay({ inner: () => [{ start: 3, end: 2 }] })(audio, createContext())).rejects.toThrow(
    'The function in relay.inner returned the segment from 3 to 2',
  );
});
