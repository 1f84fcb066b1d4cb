import { dot, type Seconds } from '@diarist/core';
import type { VoiceSum } from '../voices/voice-sums.js';
import { addTo, doubtOf, likeness, type Roster, type Speaker } from './roster.js';

/** The latest speech is tested for being a new voice's, from so little of it to so much. */
const SHORTEST: Seconds = 0.6;
export const LONGEST: Seconds = 4;
/** It may start at any pause, and otherwise at every so many frames. */
const EVERY = 5;
/** A speaker with less than this before it cannot be compared with. */
const LEAST: Seconds = 0.24;
/** The bar for a new voice is lower by this times the doubt, and where no pause comes before it, by this over its seconds. */
const [CAUTION, WITHOUT_PAUSE] = [0.25, 0.05];
/** Speech that misses the bar by less than this is suspect. */
export const SUSPECT = 0.2;
/** At this likeness one voice is as likely as two. */
export const EVEN = 0.76;

/** The latest speech from one of the recent frames on, and how far it is from being any known voice's. */
export interface Novelty {
  readonly first: number;
  /** Over 0, it is a new voice. */
  readonly margin: number;
}

/**
 * Finds the stretch of the latest speech that is least like all the voices as they were before it. `bar` is the likeness under
 * which it is a new voice, given endless speech, and `expected` gives its likeness to an enrolled voice that has not yet spoken.
 */
export function findNovelty(roster: Roster, bar: number, expected: (latest: VoiceSum) => number): Novelty {
  const { recent, step, invariant, present } = roster;
  const blank = () => ({ voice: new Float32Array(invariant), seconds: 0 });
  const [latest, rest, blend] = [blank(), blank(), blank()];
  const parts = new Map<Speaker | undefined, ReturnType<typeof blank>>();
  let best: Novelty = { first: 0, margin: -SUSPECT };

  const marginOf = (isPause: boolean) => {
    const enrolled = expected(latest);
    const own = bar - (isPause ? 0 : WITHOUT_PAUSE / latest.seconds);
    const against = (other: VoiceSum) =>
      Math.max(own - CAUTION * doubtOf(latest, other), enrolled) - likeness(latest, other);
    let [margin, shared, thinness] = [Infinity, 0, 0];
    blend.voice.fill(0);
    // Those who have its frames are the likeliest to end the search.
    for (const speaker of new Set([...parts.keys(), ...present])) {
      const part = parts.get(speaker);
      rest.seconds = (speaker?.seconds ?? 0) - (part?.seconds ?? 0);
      if (!speaker || rest.seconds < LEAST) continue;
      rest.voice.set(speaker.voice);
      if (part) addTo(rest.voice, part.voice, -1);
      margin = Math.min(margin, against(rest));
      if (margin <= best.margin) return margin;
      if (!part) continue;
      addTo(blend.voice, rest.voice, part.seconds / Math.sqrt(dot(rest.voice, rest.voice) || 1));
      shared += part.seconds;
      thinness += part.seconds / rest.seconds;
    }
    // Two known voices in turn are like neither, but like their blend.
    if (parts.size > 1 && shared > 0) margin = Math.min(margin, against({ ...blend, seconds: shared / thinness }));
    return margin < Infinity ? margin : -Infinity;
  };

  for (let i = recent.length - 1; i >= 0 && latest.seconds < LONGEST; i--) {
    const { index, point, isSolo, speaker } = recent[i];
    const part = parts.get(speaker) ?? blank();
    for (const sum of isSolo ? [latest, part] : []) {
      parts.set(speaker, part);
      addTo(sum.voice, point, step);
      sum.seconds += step;
    }
    const isPause = i === 0 || recent[i - 1].index + 1 < index;
    const margin = latest.seconds >= SHORTEST && (isPause || index % EVERY === 0) ? marginOf(isPause) : -Infinity;
    if (margin > best.margin) best = { first: i, margin };
  }
  return best;
}

/** Gives the recent frames from one on to a new speaker. One who had only such frames is that speaker. */
export function found(roster: Roster, first: number): void {
  const moments = roster.recent.slice(first);
  const before = moments.map(({ speaker }) => speaker);
  for (const moment of moments) roster.move(moment, undefined);
  const again = before.find((speaker) => speaker?.seconds === 0 && speaker.printed > 0);
  const speaker = again ?? (roster.hasRoom ? roster.vacancy() : undefined);
  moments.forEach((moment, i) => {
    roster.move(moment, speaker ?? before[i]);
  });
}

/** The one of some speakers who is the same voice, if any is. */
export function sameVoice(voice: VoiceSum, speakers: readonly Speaker[]): Speaker | undefined {
  let [nearest, most]: [Speaker | undefined, number] = [undefined, EVEN];
  for (const speaker of speakers) {
    const alike = speaker === voice ? 0 : likeness(voice, speaker);
    if (alike > most) [nearest, most] = [speaker, alike];
  }
  return nearest;
}
