// From a clustering of the remembered frames to the speakers, whose labels have already been printed.
import { assign, groupBy, row, zeros, type CountRange, type Seconds } from '@diarist/core';
import { EVEN, sameVoice } from './novelty.js';
import { doubtOf, likeness, type Moment, type Roster, type Speaker } from './roster.js';

/** The clustering alone cannot end a speaker of whom it sees between so little and so much. */
const [TRACE, ENOUGH]: Seconds[] = [1.5, 10];
/** Their likeness must then be no more than this times its doubt under even odds. */
const BENEFIT = 0.05;
/** Nor can it end one of whom as much has been forgotten, unless that has this likeness: its label would be lost for good. */
const ESTABLISHED = 0.85;
/** A frame that a speaker has counts for this much of one for which its label was printed. */
const HELD = 0.1;

/** What is known of the speakers besides their frames. */
export interface Knowledge {
  readonly count: CountRange;
  readonly isNamed: (speaker: Speaker) => boolean;
}

/** The remembered frames, by the speakers who had them before the clustering. */
type Holdings = ReadonlyMap<Speaker, readonly Moment[]>;

/** Gives each cluster to the speaker whose label it has had most, or else to one who returns or is new. */
export function regroup(roster: Roster, clusters: readonly Moment[][], before: Holdings, known: Knowledge): void {
  const owners = matchLabels(
    clusters,
    roster.speakers.filter((speaker) => speaker.seconds === 0 || before.has(speaker)),
  );
  const losers = [...before].filter(([speaker]) => !owners.includes(speaker));
  const shares = clusters.map((moments, k) => {
    const owner = owners[k];
    const stays = losers.filter(([speaker, own]) => owner && outlasts(speaker, owner, own.length, roster, known));
    const spared = new Set<Speaker | undefined>(stays.map(([speaker]) => speaker));
    return moments.filter(({ speaker }) => !spared.has(speaker));
  });
  const give = (k: number, to: Speaker) => {
    for (const moment of shares[k]) roster.move(moment, to);
    return to;
  };
  for (const [k, owner] of owners.entries()) if (owner) give(k, owner);
  const fresh = owners.flatMap((owner, k) => (owner || !roster.hasRoom ? [] : give(k, roster.vacancy())));

  for (const [speaker, own] of losers) if (!fresh.includes(speaker)) bequeath(roster, speaker, own);
  roster.renew();
  const absent = roster.present.filter((one) => !before.has(one) && !owners.includes(one) && !fresh.includes(one));
  for (const speaker of fresh) {
    const earlier = sameVoice(speaker, absent);
    if (earlier) roster.merge(speaker, earlier);
  }
}

/** Whether a speaker without a cluster keeps its frames from another, since there is more to go by than the clustering saw. */
function outlasts(speaker: Speaker, rival: Speaker, frames: number, roster: Roster, known: Knowledge): boolean {
  if (rival.seconds === 0 || speaker.seconds < TRACE) return false;
  if (known.isNamed(speaker) && known.isNamed(rival)) return true;
  const seen = frames * roster.step;
  if (speaker.seconds > seen + ENOUGH) return likeness(speaker, rival) < ESTABLISHED;
  const isInDoubt = seen < ENOUGH || roster.present.length <= known.count.min;
  return isInDoubt && likeness(speaker, rival) < EVEN - BENEFIT * doubtOf(speaker, rival);
}

/** If a speaker has lost all that is remembered of it, what is forgotten goes the way of most of that. */
function bequeath(roster: Roster, speaker: Speaker, own: readonly Moment[]): void {
  const heirs = groupBy(own, (moment) => moment.speaker as Speaker);
  if (speaker.seconds === 0 || heirs.has(speaker)) return;
  const [[heir]] = [...heirs].sort((a, b) => b[1].length - a[1].length);
  roster.merge(speaker, heir);
}

/** Each cluster's speaker, one to one, so that as much as can be of what has been printed stays right. */
function matchLabels(clusters: readonly Moment[][], speakers: readonly Speaker[]): (Speaker | undefined)[] {
  const gains = zeros(clusters.length, speakers.length);
  const columns = new Map<Speaker | undefined, number>(speakers.map((speaker, i) => [speaker, i]));
  clusters.forEach((moments, k) => {
    const own = row(gains, k);
    for (const { shown, speaker } of moments) {
      const [printed, held] = [columns.get(shown), columns.get(speaker)];
      if (printed !== undefined) own[printed] += 1;
      if (held !== undefined) own[held] += HELD;
    }
  });
  return Array.from(assign(gains), (column, k) => (row(gains, k)[column] > 0 ? speakers[column] : undefined));
}
