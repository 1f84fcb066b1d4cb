import { byTime, toTimeline, type CountRange, type Seconds, type Timeline } from '@diarist/core';
import * as z from 'zod';
import { cosine, endlessCosine, type VoiceSum } from '../voices/voice-sums.js';

/** One speaker of a recording with channels. */
export interface Speaker extends VoiceSum {
  /** The index of the channel that has most of the speech. */
  readonly channel: number;
  readonly times: Timeline;
}

/** The options of a pipeline that diarizes within channels. */
export const joinOptions = {
  joinWithin: z
    .number()
    .default(0.55)
    .describe('Where channels carry different people: two speakers of one channel are one from this cosine.'),
  joinAcross: z
    .number()
    .default(0.85)
    .describe('And two of different channels from this one, if they seldom take turns.'),
};

/** When two speakers are one. */
export type JoinRule = Readonly<Record<keyof typeof joinOptions, number>>;

/** The mean of this much of a voice is half noise. */
const NOISY: Seconds = 0.7;
/** One who moves changes channel seldom. Each further change raises the cosine that it takes by this, up to so many times. */
const [PER_CHANGE, CHANGES] = [0.02, 4];

const pairsOf = <T>(items: readonly T[]) => items.flatMap((a, i) => items.slice(0, i).map((b) => [a, b] as const));

const likeness = endlessCosine(NOISY);

/** How alike the most alike of some speakers are. */
export const closest = (speakers: readonly Speaker[]) =>
  pairsOf(speakers).reduce((most, [a, b]) => Math.max(most, likeness(a, b)), -Infinity);

function marginOf(a: Speaker, b: Speaker, { joinWithin, joinAcross }: JoinRule): number {
  if (a.channel === b.channel) return likeness(a, b) - joinWithin;
  const turns = [a, b].flatMap((who) => who.times.map((time) => ({ ...time, who }))).sort(byTime);
  const changes = turns.filter(({ who }, i) => i > 0 && who !== turns[i - 1].who).length;
  return cosine(a, b) - joinAcross - PER_CHANGE * Math.min(CHANGES, changes - 1);
}

/** Joins the speakers who are one, and then those nearest to it while there are too many. */
export function joinSpeakers(given: readonly Speaker[], count: CountRange, rule: JoinRule): Speaker[] {
  const paired = ([a, b]: readonly [Speaker, Speaker]) => ({ a, b, margin: marginOf(a, b, rule) });
  let speakers = [...given];
  let pairs = speakers.length > count.min ? pairsOf(speakers).map(paired) : [];
  while (speakers.length > count.min) {
    const { a, b, margin } = pairs.reduce((best, pair) => (pair.margin > best.margin ? pair : best));
    if (margin < 0 && speakers.length <= count.max) break;
    const both = {
      channel: (a.seconds > b.seconds ? a : b).channel,
      times: toTimeline([...a.times, ...b.times]),
      voice: a.voice.map((x, i) => x + b.voice[i]),
      seconds: a.seconds + b.seconds,
    };
    const stays = (speaker: Speaker) => speaker !== a && speaker !== b;
    const others = speakers.filter(stays);
    pairs = [
      ...pairs.filter((pair) => stays(pair.a) && stays(pair.b)),
      ...others.map((other) => paired([both, other])),
    ];
    speakers = [...others, both];
  }
  return speakers;
}
