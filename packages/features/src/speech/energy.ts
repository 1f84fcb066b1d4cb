import {
  defineStage,
  maskToTimeline,
  progressThrough,
  speechKind,
  toTimeline,
  type Seconds,
  type Timeline,
} from '@diarist/core';
import * as z from 'zod';

/** Werning and Haeb-Umbach label a clip by blocks this long, within this many decibels of the loudest. */
export const ENERGY_RULE = { block: 0.05, range: 20 } as const;

/** The times of the loud ones among blocks of the given powers, with pauses shorter than `gap` closed. */
export function loudBlocks(
  powers: ArrayLike<number>,
  duration: Seconds,
  gap: Seconds,
  range: number = ENERGY_RULE.range,
) {
  const all = Float64Array.from(powers);
  const peak = all.reduce((a, b) => Math.max(a, b), 0);
  const least = peak * 10 ** (-range / 10);
  const mask = new Uint8Array(all.length).map((_, i) => Number(all[i] > least));
  const { block } = ENERGY_RULE;
  const closed = toTimeline(maskToTimeline(mask, { start: block / 2, step: block }), Math.max(0, gap - 1e-6));
  const active: Timeline = closed.map(({ start, end }) => ({ start, end: Math.min(end, duration) }));
  const loud = all.filter((power) => power > least);
  return { active, peak, power: loud.reduce((a, b) => a + b, 0) / Math.max(1, loud.length) };
}

/** Finds sound of any kind by its energy. */
export const energy = defineStage({
  name: 'energy',
  kind: speechKind,
  description: 'Sound of any kind: the 50 ms blocks whose energy is near the loudest.',
  options: {
    range: z.number().positive().default(ENERGY_RULE.range).describe('Decibels under the loudest block.'),
    gap: z.number().min(0).default(0.2).describe('Pauses shorter than this many seconds are closed.'),
  },
  async run(audio, { range, gap }, context) {
    const size = Math.round(ENERGY_RULE.block * audio.sampleRate);
    const powers: number[] = [];
    let position = 0;
    for await (const samples of audio.blocks()) {
      for (let at = 0; at < samples.length;) {
        const end = Math.min(samples.length, at + size - (position % size));
        let sum = position % size ? (powers.pop() ?? 0) : 0;
        for (position += end - at; at < end; at++) sum += samples[at] * samples[at];
        powers.push(sum);
      }
      await progressThrough(audio, 'listening', position / audio.sampleRate, context);
    }
    return loudBlocks(powers, position / audio.sampleRate, gap, range).active;
  },
});
