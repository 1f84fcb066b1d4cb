import { createContext, seededRandom } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { mergeVoices } from './merge-voices.js';
import { voiceBook } from './voice-book.js';
import { likeness, voiceprint } from './voiceprint.js';

const WIDTH = 256;
const random = seededRandom(1);
const direction = () => Float32Array.from({ length: WIDTH }, () => (random() - 0.5) * Math.sqrt(12 / WIDTH));

/** A made-up model: an embedding is a part that all share, the speaker's own, and noise, with these shares of its energy. */
function model(shared: number, noise: number) {
  const [common, speakers] = [direction(), Array.from({ length: 30 }, direction)];
  const sample = (speaker: number) => {
    const own = direction();
    const vector = common.map((x, d) => Math.sqrt(shared) * x + Math.sqrt(1 - shared - noise) * speakers[speaker][d] + Math.sqrt(noise) * own[d]); // prettier-ignore
    const length = Math.hypot(...vector);
    return { times: [], seconds: 2, embedding: vector.map((x) => x / length) };
  };
  const voice = (speaker: number, excerpts = 3) => Array.from({ length: excerpts }, () => sample(speaker));
  return { voice, scale: { same: 1 - noise, different: shared } };
}

const MODELS = [[0, 0.5], [0.4, 0.3], [0.95, 0.02]]; // prettier-ignore

test.each(MODELS)('with %d shared and %d noise, likeness is 1 for one voice and 0 for two', (shared, noise) => {
  const { voice, scale } = model(shared, noise);
  const print = (speaker: number) => voiceprint(voice(speaker, 10), scale);
  expect(Math.abs(likeness(print(0), print(0)) - 1)).toBeLessThan(0.1);
  expect(Math.abs(likeness(print(0), print(1)))).toBeLessThan(0.25);
});

test.each(MODELS)('and the same options find the speakers of 30 clusters, or of 900', async (shared, noise) => {
  const { voice, scale } = model(shared, noise);
  for (const [count, speakers] of [
    [30, 1],
    [30, 7],
    [900, 30],
  ]) {
    // prettier-ignore
    const truth = Int32Array.from({ length: count }, (_, i) => i % speakers);
    const input = {
      voices: Array.from(truth, (who) => voice(who)),
      scale,
      verdicts: [],
      speakers: { min: 1, max: 99 },
    };
    expect(await createContext().call(mergeVoices(), input)).toEqual(truth);
  }
});

test('a book names known voices, and with `link` remembers strangers', () => {
  const { voice, scale } = model(0.4, 0.3);
  const recording = (...speakers: number[]) => ({
    id: 'x',
    segments: speakers.map((_, i) => ({ start: i, end: i + 1, label: `s${i}` })),
    labels: Object.fromEntries(
      speakers.map((speaker, i) => {
        const { embedding, ...calibration } = voiceprint(voice(speaker), scale);
        return [`s${i}`, { embedding: Array.from(embedding), calibration }];
      }),
    ),
  });
  const known = new Map(['alice', 'speaker1'].map((name, i) => [name, [voiceprint(voice(i), scale)]]));
  const read = (link: boolean) =>
    [recording(5, 0), recording(6, 1, 5)]
      .map(voiceBook({ known, link }))
      .map(({ segments }) => segments.map(({ label }) => label).join());
  expect(read(false)).toEqual(['speaker2,alice', 'speaker2,speaker1,speaker3']);
  expect(read(true)).toEqual(['speaker2,alice', 'speaker3,speaker1,speaker2']);
});
