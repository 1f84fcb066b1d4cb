import type { Seconds } from '@diarist/core';
import type { VoiceSum } from '../voices/voice-sums.js';
import { addTo, doubtOf, likeness, type Roster, type Space, type Speaker } from './roster.js';

/** The embedding of an example of a voice, by the stream's own model, and the seconds of speech in it. */
export interface VoicePrint {
  readonly embedding: ArrayLike<number>;
  readonly seconds: Seconds;
}

/** Voices that a stream is to name. */
export interface Enrolment {
  /** Prints of known voices, by name. */
  readonly known?: ReadonlyMap<string, readonly VoicePrint[]>;
  /** The likeness from which a speaker is an enrolled voice, where 1 is the same session and 0 is strangers. By default 0.55. */
  readonly likeness?: number;
}

/** A name passes to another speaker, and a speaker to another name or none, only by this much likeness. */
const HYSTERESIS = 0.1;
/** To end another's turn, an enrolled voice needs this much more likeness, times the doubt. */
const SURE = 0.05;
/** One sentence may be unlike its speaker, so a new speaker needs this much less likeness, and half as much less after so long. */
const [BENEFIT, SENTENCES] = [0.2, 4];

/** Gives speakers the names of the enrolled voices that they match, and numbers to the others as they are first printed. */
export function createLabels(
  roster: Roster,
  { known = new Map<string, readonly VoicePrint[]>(), likeness: least = 0.55 }: Enrolment,
) {
  const means = [...known.values()].map((prints) => {
    const mean = new Float32Array(roster.width);
    for (const { embedding, seconds } of prints) addTo(mean.subarray(0, roster.invariant), embedding, seconds);
    return mean;
  });
  const voices = [...known].map(([name, prints]) => ({
    name,
    seconds: prints.reduce((sum, { seconds }) => sum + seconds, 0),
    voice: new Float32Array(roster.invariant),
    holder: undefined as Speaker | undefined,
  }));
  let space: Space | undefined;
  /** The enrolled voices, in the stream's space as it now is. */
  const enrolled = () => {
    if (space !== roster.space && voices.length > 0)
      for (const [i, point] of roster.project(means).entries())
        voices[i].voice.set(point.subarray(0, roster.invariant));
    space = roster.space;
    return voices;
  };
  const numbers = new WeakMap<Speaker, string>();
  let count = 0;
  const nextNumber = (): string => (known.has(`speaker${++count}`) ? nextNumber() : `speaker${count}`);
  const isFree = ({ holder }: (typeof voices)[number]) => !holder || holder.seconds === 0;

  return {
    isNamed: (speaker: Speaker) => voices.some(({ holder }) => holder === speaker),
    /** The greatest likeness to an enrolled voice that no speaker has, if it is enough to be that voice. */
    expected(heard: VoiceSum): number {
      const best = enrolled().reduce(
        (most, voice) => (isFree(voice) ? Math.max(most, likeness(heard, voice)) : most),
        -1,
      );
      return best > least + SURE * doubtOf(heard, { ...heard, seconds: Infinity }) ? best : -Infinity;
    },
    /** The label to print for a speaker now. */
    labelOf(speaker: Speaker): string {
      let [chosen, most]: [(typeof voices)[number] | undefined, number] = [
        undefined,
        least - BENEFIT / (1 + speaker.seconds / SENTENCES),
      ];
      for (const voice of speaker.seconds > 0 ? enrolled() : []) {
        const match = likeness(speaker, voice) + (voice.holder === speaker ? HYSTERESIS : 0);
        const rival =
          voice.holder === speaker || isFree(voice) ? -Infinity : likeness(voice.holder as Speaker, voice) + HYSTERESIS;
        if (match > Math.max(most, rival)) [chosen, most] = [voice, match];
      }
      for (const voice of voices)
        if (voice === chosen || voice.holder === speaker) voice.holder = voice === chosen ? speaker : undefined;
      if (chosen) return chosen.name;
      const number = numbers.get(speaker) ?? nextNumber();
      numbers.set(speaker, number);
      return number;
    },
  };
}
