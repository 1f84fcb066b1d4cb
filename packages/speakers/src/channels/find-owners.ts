import { maskToTimeline, lowerQuantile, timelineToMask, type Frames, type Seconds, type Timeline } from '@diarist/core';
import { fromDecibels, thin } from './numbers.js';

/** A channel that has a source of its own, and the times at which that is plainly the one that sounds. */
export interface Owner {
  readonly channel: number;
  readonly times: Timeline;
}

/** A channel's peak is the level of its loudest seconds, so that a click does not set it. */
const PEAK: Seconds = 2;
/** A frame counts if it is this far over the channel's noise, and no further under its peak, in decibels. */
const [OVER_NOISE, UNDER_PEAK] = [10, 25];
/** With less time than this in the lead, a channel has no source. */
const LEAST: Seconds = 0.3;
/** A lead of this many decibels is plain, however much greater the channel's others are. */
const PLAIN = 10;
/** Frames enough for a median. */
const SAMPLE = 1000;
/** A microphone that is muted or gated tells of crosstalk only while it is open, if it is for this share of the time. */
const OPEN = 0.25;
const ROUNDS = 3;
/** The work grows with the cube of the channels. Past this much, frames are passed over, up to all but one in so many. */
const [WORK, MOST_STRIDE] = [5e7, 20];

interface Track {
  readonly channel: number;
  /** Its level over its noise in each frame, in decibels under its peak. */
  readonly levels: Float32Array;
  /** The frames in which it may lead. */
  readonly loud: readonly number[];
  /** Under this level it holds nothing but its noise. */
  readonly silent: number;
}

/**
 * The channels that have a source of their own, from their levels. `speech` says for each when that may be.
 *
 * A channel's lead is its level over the crosstalk that is to be expected from any other. Crosstalk is measured where one channel
 * leads plainly, and the two estimates are refined in turn. Two microphones that hear each other at 10 dB down lead by 20 dB,
 * whatever their gains. A copy, a mix of the others or an idle microphone leads by nothing. Those under `separation` are left out
 * one at a time, the one that hears the most first.
 */
export function findOwners(powers: Frames, separation: number, speech?: readonly Timeline[]): Owner[] {
  const [count, width] = powers.shape;
  const stride = Math.min(MOST_STRIDE, Math.ceil((count * width ** 3) / WORK));
  const least = LEAST / powers.step / stride - 1e-6;
  const all = Array.from({ length: width }, (_, channel) => trackOf(powers, channel, stride, speech?.[channel]));
  let tracks = all.filter(({ loud }) => loud.length >= least);
  const frames = thin([...new Set(tracks.flatMap(({ loud }) => thin(loud, SAMPLE)))], SAMPLE);
  const hears = all.map(({ levels }) => frames.reduce((sum, t) => sum + levels[t], 0));
  for (;;) {
    const leads = leadsOf(tracks);
    const weak = tracks.filter((_, i) => leads[i].frames.length < least || leads[i].lead < separation);
    if (weak.length === 0)
      return tracks.map(({ channel }, i) => {
        const mask = new Uint8Array(count);
        for (const t of leads[i].frames) mask[t] = 1;
        return { channel, times: maskToTimeline(mask, powers) };
      });
    // Of two channels that are as good, the first stays.
    const worst = weak.reduce((a, b) => (hears[b.channel] > hears[a.channel] - 0.1 * frames.length ? b : a));
    tracks = tracks.filter((track) => track !== worst);
  }
}

function trackOf(powers: Frames, channel: number, stride: number, speech: Timeline | undefined): Track {
  const [count, width] = powers.shape;
  const at = (t: number) => powers.data[Math.max(0, Math.min(count - 1, t)) * width + channel];
  const frames = Array.from({ length: count }, (_, t) => t);
  const noise = lowerQuantile(thin(frames, 10 * SAMPLE).map(at), 0.02);
  // Over three frames, a delay and a room's echoes hardly change the ratio of two channels.
  const power = Float32Array.from(frames, (t) => (at(t - 1) + at(t) + at(t + 1)) / 3);
  const mask = speech && timelineToMask(speech, powers);
  const heard = mask ? frames.filter((t) => mask[t]) : frames;
  const peak = lowerQuantile(
    heard.map((t) => power[t]),
    1 - Math.min(0.05, PEAK / powers.step / heard.length),
  );
  const lowest = Math.max(noise * fromDecibels(OVER_NOISE), peak / fromDecibels(UNDER_PEAK));
  const floor = noise / 4 + 1e-6 * peak;
  return {
    channel,
    levels: power.map((own) => 10 * Math.log10(Math.max(floor, own - noise) / peak)),
    silent: 10 * Math.log10((4 * floor) / peak),
    loud: heard.filter((t) => t % stride === 0 && power[t] > lowest),
  };
}

/** For each track, the frames in which it leads plainly, and its usual lead there in decibels. */
function leadsOf(tracks: readonly Track[]) {
  // `leaks[i][j]` is the level of j less that of i, when i's source sounds.
  let leaks = tracks.map(() => tracks.map(() => 0));
  const leadAt = (j: number, t: number) => {
    let crosstalk = -100;
    for (let i = 0; i < tracks.length; i++)
      if (i !== j) crosstalk = Math.max(crosstalk, tracks[i].levels[t] + leaks[i][j]);
    return tracks[j].levels[t] - crosstalk;
  };
  let plain: number[][] = [];
  for (let round = 0; round < ROUNDS; round++) {
    const best = new Float32Array(tracks.at(0)?.levels.length ?? 0).fill(-Infinity);
    const leads = tracks.map(({ loud }, j) =>
      Float32Array.from(loud, (t) => {
        const lead = leadAt(j, t);
        best[t] = Math.max(best[t], lead);
        return lead;
      }),
    );
    plain = tracks.map(({ loud }, j) => {
      const won = leads[j].filter((lead, k) => lead === best[loud[k]]);
      const bar = Math.min(PLAIN, lowerQuantile(won, 0.85) - 5);
      return loud.filter((t, k) => leads[j][k] === best[t] && best[t] >= bar);
    });
    leaks = tracks.map((own, i) => {
      const frames = thin(plain[i], SAMPLE);
      return tracks.map(({ levels, silent }) => {
        const open = frames.filter((t) => levels[t] > silent);
        return median(open.length > OPEN * frames.length ? open : frames, (t) => levels[t] - own.levels[t]);
      });
    });
  }
  return plain.map((frames, j) => ({ frames, lead: median(thin(frames, SAMPLE), (t) => leadAt(j, t)) }));
}

const median = (frames: readonly number[], valueAt: (t: number) => number) => lowerQuantile(frames.map(valueAt), 0.5);
