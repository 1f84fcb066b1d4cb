import { dot, frameAt, lowerQuantile, type Frames, type Timeline } from '@diarist/core';
import { fromDecibels, thin } from './numbers.js';

/** One microphone: its log-mel frames, and times at which its own speaker is plainly the one who speaks. */
export interface Microphone {
  readonly frames: Frames;
  readonly times: Timeline;
}

/** How crosstalk is told from a microphone's own sound. The options of `own-speech` describe each. */
export type CrosstalkRule = Readonly<Record<'margin' | 'decay' | 'delay', number>>;

/** A microphone's own sound. */
export interface OwnSound {
  /** In each frame, the power that neither crosstalk nor noise explains, as a share of the speaker's loud frames'. */
  readonly excess: Float32Array;
  /** The same as a share of all the frame's power. */
  readonly share: Float32Array;
}

/** Frames enough to measure a path from one microphone to another. */
const SAMPLE = 1500;
/**
 * A path's gain is a high quantile of the ratios, which a room scatters and a wire does not. But it is at most so many times a low
 * one, since the other speaker may have joined in.
 */
const [HIGH, LOW, SCATTER] = [0.9, 0.4, 10];
/** A channel holds another's crosstalk if its rises follow with this cosine. So many frames then show the path. */
const [FOLLOWS, FEW] = [0.35, 20];
/** Two microphones hear one source if their spectrograms have this cosine, over this long on each side of a frame. */
const [ALIKE, AROUND] = [0.96, 0.2];

/**
 * What each microphone hears beyond the others' crosstalk. The path from one to another is a delay and a gain in each band,
 * measured where the first one's speaker talks. All frames are on one clock.
 */
export function ownSounds(microphones: readonly Microphone[], rule: CrosstalkRule): OwnSound[] {
  const [{ frames: clock }] = microphones;
  const bands = clock.shape[1];
  const count = Math.max(...microphones.map(({ frames }) => frames.shape[0]));
  const heard = microphones.map(({ frames, times }) => {
    const power = new Float32Array(count * bands);
    for (let i = 0; i < frames.data.length; i++) power[i] = Math.exp(frames.data[i]);
    const total = new Float32Array(count).map((_, t) => sumOf(power, t * bands, bands));
    const own = thin(times.flatMap((time) => range(frameAt(clock, time.start), Math.min(count, frameAt(clock, time.end)))), SAMPLE); // prettier-ignore
    const totals = own.map((t) => total[t]);
    const middle = lowerQuantile(totals, 0.5);
    const level = lowerQuantile(totals, 0.9) || Infinity;
    return { power, total, level, own, loud: own.filter((t) => total[t] >= middle) };
  });
  const rings = heard.map(({ power }) => ring(power, bands, fromDecibels(-rule.decay * clock.step)));
  const margin = fromDecibels(rule.margin);

  const sounds = heard.map(({ power, total, level }, j) => {
    const sample = thin(range(0, count), 4 * SAMPLE);
    const noise = new Float32Array(bands).map((_, b) => 2 * lowerQuantile(sample.map((t) => power[t * bands + b]), 0.1)); // prettier-ignore
    const silent = 2 * sumOf(noise, 0, bands);
    const foreign = new Float32Array(power.length);
    for (const [i, source] of heard.entries()) {
      if (i === j) continue;
      // A microphone that is muted or gated shows the path only while it is open. But so might its own speaker's overlap seem to.
      const { lag, likeness } = follow(source.total, total, source.own, Math.round(rule.delay / clock.step));
      const open = source.loud.filter((t) => total[t + lag] > silent);
      const frames = likeness > FOLLOWS && open.length >= FEW ? open : source.loud;
      const gains = noise.map((_, b) => {
        const ratios = frames.map((t) => (power[(t + lag) * bands + b] ?? 0) / (rings[i][t * bands + b] || Infinity));
        return Math.min(lowerQuantile(ratios, HIGH), SCATTER * lowerQuantile(ratios, LOW));
      });
      addPath(foreign, rings[i], gains, lag * bands);
    }
    const excess = beyond(power, foreign, noise, margin);
    return { share: excess.map((own, t) => own / (total[t] || 1)), excess: excess.map((own) => own / level) };
  });
  keepNearest(heard, sounds, Math.round(AROUND / clock.step));
  return sounds;
}

const range = (first: number, end: number) => Array.from({ length: Math.max(0, end - first) }, (_, i) => first + i);

function sumOf(values: Float32Array, first: number, count: number): number {
  let sum = 0;
  for (let i = first; i < first + count; i++) sum += values[i];
  return sum;
}

/** The power as a room may pass it on: up to a frame early, and dying away by `decay` a frame. */
function ring(power: Float32Array, bands: number, decay: number): Float32Array {
  const rung = power.slice();
  for (let i = bands; i < rung.length; i++) rung[i] = Math.max(rung[i], decay * rung[i - bands]);
  for (let i = bands; i < rung.length; i++) rung[i - bands] = Math.max(rung[i - bands], 0.25 * power[i]);
  return rung;
}

/** How the rises in one channel's level follow those in another's, at some frames of that one: how late, and with what cosine. */
function follow(source: Float32Array, other: Float32Array, frames: readonly number[], most: number) {
  const rises = (power: Float32Array, lag: number) =>
    Float32Array.from(
      frames,
      (t) => (power[t + lag] - power[t + lag - 2]) / (power[t + lag] + power[t + lag - 2]) || 0,
    );
  const own = rises(source, 0);
  const cosines = range(-most, most + 1).map((lag) => {
    const late = rises(other, lag);
    return dot(own, late) / Math.sqrt(dot(own, own) * dot(late, late) + 1e-9);
  });
  const likeness = Math.max(...cosines);
  return { lag: cosines.indexOf(likeness) - most, likeness };
}

function addPath(into: Float32Array, source: Float32Array, gains: Float32Array, shift: number): void {
  const end = into.length + Math.min(0, shift);
  for (let at = Math.max(0, shift); at < end; at += gains.length)
    for (let b = 0; b < gains.length; b++) into[at + b] = Math.max(into[at + b], gains[b] * source[at + b - shift]);
}

function beyond(power: Float32Array, foreign: Float32Array, noise: Float32Array, margin: number): Float32Array {
  const excess = new Float32Array(power.length / noise.length);
  for (let t = 0, at = 0; t < excess.length; t++)
    for (let b = 0; b < noise.length; b++, at++)
      excess[t] += Math.max(0, power[at] - margin * (foreign[at] + noise[b]));
  return excess;
}

/**
 * A voice that takes no measured path, as of someone in the middle or without a microphone, is in excess in several channels. It
 * is left only in the one where it is loudest.
 */
function keepNearest(
  heard: readonly { readonly power: Float32Array; readonly total: Float32Array; readonly level: number }[],
  sounds: readonly OwnSound[],
  around: number,
): void {
  const count = heard[0].total.length;
  const bands = heard[0].power.length / count;
  for (let middle = 0; middle < count; middle += around) {
    const [first, end] = [Math.max(0, middle - around), Math.min(count, middle + 2 * around)];
    const active = heard
      .map(({ power, total, level }, j) => ({ power, level, sum: sumOf(total, first, end - first), ...sounds[j] }))
      .filter(({ share }) => share.subarray(middle, middle + around).some((own) => own > 0))
      .sort((a, b) => b.sum / b.level - a.sum / a.level);
    for (const { power, sum, excess } of active.slice(1)) {
      let product = 0;
      for (let i = first * bands; i < end * bands; i++) product += Math.sqrt(power[i] * active[0].power[i]);
      if (product > ALIKE * Math.sqrt(sum * active[0].sum)) excess.fill(0, middle, middle + around);
    }
  }
}
