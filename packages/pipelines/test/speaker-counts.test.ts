// What every pipeline for speakers must make of one voice, of a loop, and of a count that it is given.
import { concatenate } from '@diarist/core';
import { describe, expect, test } from '@jest/globals';
import type { DiarizeOptions } from '../src/index.js';
import { RATE, samples, speakersIn } from './sample.js';
import { seconds } from './scenes.js';
import { finder, SUBJECTS } from './subjects.js';

const join = (...parts: Float32Array[]) => concatenate(Float32Array, parts);

// A stream cannot take a label back, so it meets a count only in time. stream.test.ts holds it to that.
describe.each(SUBJECTS.filter(({ use, word }) => word === 'speaker' && use !== 'stream'))('$use', (subject) => {
  const { use } = subject;
  const find = finder(subject);
  // Ts never answers one, and often too many.
  const counts = use !== 'binary-key-2011';

  test.each([0, 0.001, 0.033, 0.2, 1.01, 2, 4.1])(
    '%d s are one speaker at most, or two if that is asked',
    async (length) => {
      const part = samples.subarray(RATE, RATE + Math.round(length * RATE));
      expect(speakersIn(await find(part))).toBeLessThanOrEqual(1);
      // Keys cannot split under 1.5 s of speech, and a network's channels may.
      const possible = length === 0 ? [0] : length >= 1.5 ? [2] : use === 'neural' ? [1, 2] : [1];
      expect(possible).toContain(speakersIn(await find(part, { speakers: 2, speech: [{ start: 0, end: 9 }] })));
    },
  );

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
