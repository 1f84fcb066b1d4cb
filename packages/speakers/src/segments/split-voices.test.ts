import { row, seededRandom, sumRows, takeRows, zeros } from '@diarist/core';
import { expect, test } from '@jest/globals';
import { splitSpeakers } from './split-voices.js';

const [STEP, WIDTH] = [0.08, 16];
const turns = (t: number) => Number(t % 190 < 70);

/** The labels of a talk whose pitch wanders further than its two modes lie apart. `given` reads each frame's pitch and place. */
function split(
  seconds: number,
  modeOf: (t: number) => number,
  given: (pitch: number, t: number) => number = () => 0,
  [min, max] = [1, Infinity],
) {
  const random = seededRandom(seconds);
  const frames = { ...zeros(seconds / STEP, WIDTH), start: STEP / 2, step: STEP };
  const spoken = Int32Array.from(Array(frames.shape[0]).keys());
  let pitch = 0;
  const labels = spoken.map((t) => {
    pitch = 0.97 * pitch + 0.3 * (random() - 0.5);
    const own = [2, pitch, 0.5 * modeOf(t)];
    row(frames, t).set(row(frames, t).map((_, d) => (own[d] ?? 0) + 1.5 * (random() - 0.5)));
    return given(pitch, t);
  });
  const sums = zeros(new Set(labels).size, WIDTH);
  for (const label of new Set(labels))
    row(sums, label).set(sumRows(takeRows(frames, spoken.filter((t) => labels[t] === label)))); // prettier-ignore
  return splitSpeakers({ frames, spoken, isSolo: Uint8Array.from(spoken, () => 1) }, labels, sums, {
    threshold: 0.04,
    min,
    max,
  });
}

function errorOf(labels: Int32Array): number {
  const wrong = labels.filter((label, t) => label !== turns(t)).length / labels.length;
  return Math.min(wrong, 1 - wrong);
}

test('two similar voices that take turns are parted', () => {
  expect(errorOf(split(400, turns))).toBeLessThan(0.05);
});

test('two speakers who were parted by pitch are parted again by voice, within the count', () => {
  expect(errorOf(split(400, turns, (pitch) => Number(pitch > 0), [2, 2]))).toBeLessThan(0.05);
});

test('two speakers who were parted by voice keep their turns', () => {
  expect(errorOf(split(400, turns, (_, t) => turns(t)))).toBe(0);
});

test('a voice that was parted by pitch is one again beside a similar one, unless three are asked for', () => {
  const given = (pitch: number, t: number) => (turns(t) ? 2 : Number(pitch > 0));
  const labels = split(800, turns, given);
  expect(new Set(labels).size).toBe(2);
  expect(errorOf(labels)).toBeLessThan(0.05);
  expect(new Set(split(800, turns, given, [3, 3])).size).toBe(3);
});

test('three similar voices stay three', () => {
  const three = (t: number) => Math.floor((t % 210) / 70);
  expect(
    new Set(
      split(
        800,
        (t) => [0, 1, 3][three(t)],
        (_, t) => three(t),
      ),
    ).size,
  ).toBe(3);
});

test.each<[string, Parameters<typeof split>]>([
  ['one voice for an hour', [3600, () => 0]],
  ['one voice that changes half-way', [400, (t) => Number(t > 2500)]],
  ['two kinds of sounds, each as long as a phrase', [400, (t) => Number(t % 40 < 18)]],
  ['two voices in under two minutes', [100, turns]],
  ['two voices, when one is asked for', [400, turns, () => 0, [1, 1]]],
])('%s: one speaker', (_, talk) => {
  expect(new Set(split(...talk)).size).toBe(1);
});
