import type { Seconds } from '@diarist/core';
import type { Roster, Speaker } from './roster.js';

/** A stream has printed as many labels as it must by the time that it has printed this many seconds of speech for each. */
export const SPEECH_PER_SPEAKER: Seconds = 30;
/** An overdue speaker gets the speech after a pause from this long before that, or else this last stretch. */
const [AT_PAUSE, STRETCH]: Seconds[] = [5, 0.6];

/** Holds a stream to its least number of speakers. It cannot take a label back, so one that it has not found in time is made. */
export class Quota {
  /** The speakers who have been printed, until there are enough. */
  readonly shown = new Set<Speaker>();
  private printed: Seconds = 0;

  constructor(private readonly least: number) {}

  /** Goes through the frames from one index up to another, which are about to be printed. */
  meet(roster: Roster, first: number, end: number): void {
    const { shown, least } = this;
    const { recent, step } = roster;
    for (let i = 0; i < recent.length && shown.size < least; i++) {
      const { index } = recent[i];
      if (index < first || index >= end) continue;
      const isPause = i === 0 || recent[i - 1].index + 1 < index;
      if (this.printed + (isPause ? AT_PAUSE : STRETCH) >= (shown.size + 1) * SPEECH_PER_SPEAKER) {
        const unshown = roster.speakers.filter((speaker) => !shown.has(speaker)).sort((a, b) => b.seconds - a.seconds);
        const speaker = unshown.at(0) ?? roster.newcomer();
        for (const moment of recent.slice(i, i + Math.round(STRETCH / step))) roster.move(moment, speaker);
      }
      shown.add(recent[i].speaker as Speaker);
      this.printed += step;
    }
  }
}
