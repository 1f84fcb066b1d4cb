import { runs, type Frames, type Seconds } from '@diarist/core';

/** The quiet and loud levels are renewed this often, from `REACH` such stretches to each side. */
const STRETCH: Seconds = 5;
const REACH = 6;
/** Decibels. Levels that differ by less than this are taken for one steady noise. */
const LEAST_RANGE = 10;
/** Where nobody speaks for a while, the range stays at this share of the whole recording's. */
const LEAST_SHARE = 0.6;
/** A level that moves by less than `STEADY` decibels a frame for this long is a machine's: no voice is so even. */
const BLEEP: Seconds = 0.16;
const STEADY = 0.15;

const BINS_PER_DECIBEL = 8;
const LOWEST = -30;
const BINS = 160 * BINS_PER_DECIBEL;

/**
 * Each frame's level on a scale from 0 at the quiet frames around it to 1 at the loud ones: their 5th and 95th
 * percentiles. It is NaN in digital silence and in bleeps.
 */
export function relativeLevel(cues: Frames): Float32Array {
  const decibels = toDecibels(cues);
  removeBleeps(decibels, Math.ceil(BLEEP / cues.step));
  const stretch = Math.ceil(STRETCH / cues.step);
  const histogram = new Int32Array(BINS);
  const tally = (first: number, end: number, change: number) => {
    for (let t = Math.max(0, first); t < Math.min(end, decibels.length); t++) {
      if (decibels[t] >= LOWEST)
        histogram[Math.min(BINS - 1, ((decibels[t] - LOWEST) * BINS_PER_DECIBEL) | 0)] += change;
    }
  };

  tally(0, decibels.length, 1);
  const leastRange = Math.max(LEAST_RANGE, LEAST_SHARE * span(histogram).range);
  tally(REACH * stretch, decibels.length, -1);

  const relative = new Float32Array(decibels.length);
  for (let first = 0; first < decibels.length; first += stretch) {
    tally(first + REACH * stretch, first + (REACH + 1) * stretch, 1);
    const { quiet, range } = span(histogram);
    const end = Math.min(first + stretch, decibels.length);
    for (let t = first; t < end; t++) relative[t] = (decibels[t] - quiet) / Math.max(range, leastRange);
    tally(first - REACH * stretch, first - (REACH - 1) * stretch, -1);
  }
  return relative;
}

function toDecibels({ data, shape: [frames] }: Frames): Float32Array {
  const { log10, max } = Math;
  const decibels = new Float32Array(frames);
  for (let t = 0; t < frames; t++) decibels[t] = data[2 * t] > 0 ? max(LOWEST, 10 * log10(data[2 * t])) : NaN;
  return decibels;
}

function removeBleeps(decibels: Float32Array, shortest: number): void {
  const { abs } = Math;
  const steady = new Uint8Array(decibels.length);
  for (let t = 1; t < decibels.length; t++) {
    if (decibels[t] > LEAST_RANGE && abs(decibels[t] - decibels[t - 1]) < STEADY) steady[t] = 1;
  }
  // The frames at a bleep's edges hold part of it.
  for (const [first, end] of runs(steady))
    if (end - first >= shortest) decibels.fill(NaN, Math.max(0, first - 3), end + 2);
}

function span(histogram: Int32Array): { quiet: number; range: number } {
  let total = 0;
  for (let bin = 0; bin < BINS; bin++) total += histogram[bin];
  let [bin, below] = [0, 0];
  const percentile = (share: number) => {
    while (bin < BINS - 1 && below + histogram[bin] < share * total) below += histogram[bin++];
    return LOWEST + (bin + 0.5) / BINS_PER_DECIBEL;
  };
  // Nothing is quieter than the background, except where that was gated or cut out.
  const quiet = Math.max(0, percentile(0.05));
  return { quiet, range: percentile(0.95) - quiet };
}
