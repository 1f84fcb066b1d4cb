// The pauses that a turn includes, by how unsure the speech network is.
import { audioFromSamples, createContext, type Annotation } from '@diarist/core';
import { unsurePauses } from '@diarist/speakers';
import { expect, test } from '@jest/globals';
import { loadPipeline } from '../src/index.js';
import { RATE, run, samples } from './sample.js';

/** The longest pause of a minute whose first 20 s are speech, given the probability of speech at each time. */
function pauseOf(probability: (time: number) => number) {
  const data = Float32Array.from({ length: 3000 }, (_, i) => (i % 2 ? 0 : probability(0.02 * i)));
  const model = () => Promise.resolve({ data, shape: [1500, 2], start: 0, step: 0.04 });
  const audio = audioFromSamples(new Float32Array(60 * RATE), RATE);
  return unsurePauses({ model })({ audio, speech: [{ start: 0, end: 20 }] }, createContext());
}

// At a steady p, the doubt is 4(1 − p): 0.18 at 0.955, and 0.28 at 0.93.
test.each([
  [1, 0.24],
  [0.955, 0.24],
  [0.9425, 0.62],
  [0.93, 1],
  [0.5, 1],
  [0, 0.24],
])('speech at a probability of %d may pause for %d s', async (p, seconds) => {
  expect(await pauseOf((time) => (time < 20 ? p : 0))).toBeCloseTo(seconds, 3);
});

test('doubts far from the speech leave its pauses short', async () => {
  expect(await pauseOf((time) => (time < 20 ? 1 : time > 22 ? 0.5 : 0))).toBeCloseTo(0.24, 6);
});

test('a turn includes the pauses that the slot allows, unless `fill` says otherwise', async () => {
  const found = async (...changes: string[]) => run(samples, { pipeline: await loadPipeline('x-vector', changes) });
  const shortestPause = ({ segments }: Annotation) =>
    Math.min(...segments.slice(1).map((next, i) => (next.label === segments[i].label ? next.start - segments[i].end : 9))); // prettier-ignore
  const [short, unsure] = [await found('pauses=short-pauses'), await found('pauses.sure=0', 'pauses.unsure=0.001')];
  expect(shortestPause(short)).toBeLessThan(1);
  expect(shortestPause(unsure)).toBeGreaterThan(1);
  expect(unsure.segments).toEqual((await found('fill=1')).segments);
  expect(short.segments).toEqual((await found('fill=0.24')).segments);
});
