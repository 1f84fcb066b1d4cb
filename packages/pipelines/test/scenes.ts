import { seededRandom } from '@diarist/core';
import { RATE, reference, samples as talk } from './sample.js';

const { sin, PI, round } = Math;
export const seconds = (length: number) => new Float32Array(round(length * RATE));
export const noise = (length: number, level: number) => seconds(length).map(seededRandom(1)).map((x) => level * (x - 0.5)); // prettier-ignore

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

/** Faint noise, and some sounds, each as its label, its start and its end. */
export function scene(duration: number, ...events: [string, number, number][]) {
  const samples = noise(duration, 0.003);
  for (const [label, start, end] of events)
    for (let i = 0; i < (end - start) * RATE; i++) samples[round(start * RATE) + i] += SOUNDS[label](i);
  return {
    samples,
    truth: { id: reference.id, segments: events.map(([label, start, end]) => ({ label, start, end })) },
  };
}

export const short = scene(10, ['speech', 0.5, 3.5], ['ringing', 4.5, 6.5], ['ringing', 7.5, 9.5]);
