import { dot, SAMPLE_RATE, type Seconds } from '@diarist/core';
import type { Dice } from '../dice.js';
import type { Tools } from '../tools.js';

/** In samples: the periods of 400 and of 65 Hz, and what is compared to find one. */
const [SHORTEST, LONGEST, COMPARED] = [40, 246, 320];
/** A vowel is at least this like itself a period later. */
const VOICED = 0.75;

/**
 * The loudest vowel of some speech held for `length` seconds, as in "uh" or "so...", which read speech lacks. It is made
 * in the desk's `looped`, by pitch-synchronous overlap and add. Speech without a vowel gives nothing.
 */
export function drawl(speech: Float32Array, length: Seconds, { desk, dice }: Tools): Float32Array {
  const { cos, floor, min, PI, round } = Math;
  let peak = 4 * LONGEST;
  if (speech.length < 3 * peak) return desk.looped.subarray(0, 0);
  for (let i = peak, most = 0; i < speech.length - 5 * LONGEST; i++)
    if (Math.abs(speech[i]) > most) [peak, most] = [i, Math.abs(speech[i])];
  const at = (lag: number) => speech.subarray(peak + lag, peak + lag + COMPARED);
  const power = dot(at(0), at(0));
  const likeness = Array.from({ length: LONGEST }, (_, lag) =>
    lag < SHORTEST ? 0 : (2 * dot(at(0), at(lag))) / (power + dot(at(lag), at(lag)) + 1e-20),
  );
  const best = Math.max(...likeness);
  if (!(best > VOICED)) return desk.looped.subarray(0, 0);
  // Twice the period fits as well, so the first peak near the best is taken.
  const period = likeness.findIndex((value, lag) => value > 0.93 * best && !(likeness[lag + 1] > value));
  const held = desk.looped.subarray(0, round(length * SAMPLE_RATE)).fill(0);
  const [fall, fade] = [dice.between(-0.04, 0.18), dice.between(0.1, 0.7)];
  const hann = new Float32Array(2 * period).map((_, i) => 0.5 - cos((PI * i) / period) / 2);
  for (let to = period, wander = 0; to + period < held.length;) {
    const share = to / held.length;
    const from = peak + period * (floor(5 * share + dice.random()) - 2);
    const gain = 0.6 * min(1, 12 * share, 6 * (1 - share)) * (1 - fade * share) * dice.between(0.9, 1.1);
    for (let i = -period; i < period; i++) held[to + i] += gain * speech[from + i] * hann[i + period];
    wander = 0.9 * wander + dice.between(-0.012, 0.012);
    to += round(period * (1.03 + fall * share + wander));
  }
  return held;
}

/** Lowers the last part of some speech, or the first, smoothly by up to some decibels. */
export function trailOff(speech: Float32Array, decibels: number, isEnd: boolean, dice: Dice): void {
  const length = Math.min(speech.length, Math.round(dice.between(0.3, 1.5) * SAMPLE_RATE));
  const ratio = 10 ** (-decibels / 20 / (length / 2));
  for (let i = 0, gain = 1; i < length && decibels > 0; i++)
    speech[isEnd ? speech.length - length + i : length - 1 - i] *= i < length / 2 ? (gain *= ratio) : gain;
}
