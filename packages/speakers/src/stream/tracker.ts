import {
  crop,
  frameAt,
  frameSpan,
  intersection,
  joinTurns,
  row,
  timelineToMask,
  type Context,
  type CountRange,
  type LabelledSegment,
  type Seconds,
  type Segment,
} from '@diarist/core';
import { secondSpeakers, spreadTurns } from '../pipelines/fill-speech.js';
import { nudged } from '../segments/nudged.js';
import { voiceSpace } from '../segments/voice-space.js';
import { decodeRecent, type Costs } from './decode-recent.js';
import { createLabels, type Enrolment } from './labels.js';
import type { Heard } from './listener.js';
import { findNovelty, found, LONGEST, sameVoice, SUSPECT } from './novelty.js';
import { Quota } from './quota.js';
import { recluster, type Reclustering } from './recluster.js';
import { Roster, type Moment, type Speaker } from './roster.js';

/** How to tell a stream's speakers apart. */
export interface Tracking extends Costs, Reclustering, Enrolment {
  readonly novelty: number;
  readonly count: CountRange;
}

/** A frame is recent for this long at most, however little is said after it. */
const RECENT: Seconds = 12;
/** While there are fewer speakers than there must be, `novelty` is this much higher, and one is split off after so much speech for each. */
const [LACKING, PATIENCE] = [0.1, 20];

/** The longer a talk has gone on, the less likely is a new voice: `novelty` falls by this times the logarithm of its half minutes. */
const SETTLING = 0.05;
/** A speaker with less than this is given up as soon as it is like another. */
const YOUNG: Seconds = 4;
/** The speech before the first clustering, and the least between two. */
const [FIRST, SOONEST]: Seconds[] = [3, 1];
/** Clustering waits for new speech of this share of the memory, which bounds its cost; or of this, if the latest is suspect. */
const [CALM, ALARMED] = [0.125, 0.04];

/** Follows who speaks in a stream. All that it holds about a moment may change until that moment is printed. */
export class Tracker {
  private readonly roster: Roster;
  private readonly labels: ReturnType<typeof createLabels>;
  private readonly quota: Quota;
  /** The index of the first frame that was not final at the last tick. */
  private settled = 0;
  /** Seconds of speech: in all, and when it was last clustered. */
  private spoken = 0;
  private clustered = 0;

  /** It starts with the first speech. */
  constructor(
    { frames, speech }: Heard,
    private readonly settings: Tracking,
    private readonly context: Context,
  ) {
    const space = voiceSpace(frames, speech.map((part) => [part]), settings.cepstra); // prettier-ignore
    this.roster = new Roster(space, frames.step, settings.count.max);
    this.labels = createLabels(this.roster, settings);
    this.quota = new Quota(settings.count.min);
  }

  /** Takes in what has been heard, and gives the turns in the range that follows the last one. */
  async next(heard: Heard, range: Segment): Promise<LabelledSegment[]> {
    const firstNew = this.admit(heard, range.start);
    if (firstNew >= 0) await this.identify(firstNew, heard.frames.cepstra);
    return this.print(heard, range);
  }

  /** Brings the frames that are not yet printed into line with the detectors, and gives the place of the first new one. */
  private admit({ frames, speech, overlap, settled }: Heard, from: Seconds): number {
    const { roster } = this;
    const clock = nudged(frames);
    const base = Math.round(frames.start / frames.step - 0.5);
    const [spoken, shared] = [timelineToMask(speech, clock), timelineToMask(overlap, clock)];
    const first = base + frameAt(clock, from);
    const kept = roster.recent.filter(({ index }) => index < first);
    const open = new Map(roster.recent.slice(kept.length).map((moment) => [moment.index, moment]));
    const fresh: Moment[] = [];
    for (let index = first; index < base + frames.shape[0]; index++) {
      const [old, t] = [open.get(index), index - base];
      if (!spoken[t]) continue;
      if (old && index < this.settled && old.isSolo === !shared[t]) open.delete(index);
      else fresh.push({ index, frame: row(frames, t).slice(), point: row(frames, t), isSolo: !shared[t] });
      kept.push(old && !open.has(index) ? old : fresh[fresh.length - 1]);
    }
    for (const moment of open.values()) roster.move(moment, undefined);
    if (fresh.length > 0)
      roster.project(fresh.map(({ frame }) => frame)).forEach((point, i) => (fresh[i].point = point));
    this.spoken += (fresh.length - open.size) * frames.step;
    this.settled = base + settled;

    const isOld = ({ index }: Moment, i: number) =>
      index < first && ((kept.length - i) * frames.step > LONGEST + 0.5 || (first - index) * frames.step > RECENT);
    roster.older.push(...kept.splice(0, kept.findLastIndex(isOld) + 1));
    roster.recent = kept;
    return kept.indexOf(fresh[0]);
  }

  private async identify(firstNew: number, cepstra: number | undefined): Promise<void> {
    const { roster, settings, labels, spoken } = this;
    const { count } = settings;
    decodeRecent(roster, firstNew, settings);

    const present = roster.present.length;
    const bar = settings.novelty - SETTLING * Math.log(1 + spoken / 30) + (present < count.min ? LACKING : 0);
    const { first, margin } = findNovelty(roster, bar, (latest) => labels.expected(latest));
    const speaker = roster.recent[roster.recent.length - 1].speaker as Speaker;
    if (margin > 0) found(roster, first);
    else if (speaker.seconds < YOUNG) {
      const same = sameVoice(speaker, roster.present);
      if (same && !(labels.isNamed(same) && labels.isNamed(speaker)))
        roster.merge(...([speaker, same].sort((a, b) => a.printed - b.printed) as [Speaker, Speaker]));
    }

    const wait = Math.max(SOONEST, Math.min(spoken, settings.memory) * (margin > -SUSPECT ? ALARMED : CALM));
    if (spoken - this.clustered < wait || spoken < FIRST) return;
    this.clustered = spoken;
    const fewest = this.quota.shown.size < count.min ? Math.min(count.min, Math.floor(spoken / PATIENCE)) : 1;
    await recluster(roster, settings, { cepstra, fewest, count, isNamed: labels.isNamed }, this.context);
  }

  private print({ speech, overlap }: Heard, range: Segment): LabelledSegment[] {
    const { recent, step } = this.roster;
    const due = crop(speech, [range]);
    if (due.length === 0) return [];
    const clock = { start: step / 2 + 1e-6, step };
    const [first, end] = [frameAt(clock, range.start), frameAt(clock, range.end)];
    this.quota.meet(this.roster, first, end);
    const { present } = this.roster;
    const speakers = new Map(present.map((speaker) => [String(speaker.id), speaker]));
    const cells = recent.flatMap((moment) => {
      if (moment.index < first - 1) return [];
      const speaker = moment.speaker as Speaker;
      speakers.set(String(speaker.id), speaker);
      if (moment.index >= first && moment.index < end) moment.shown = speaker;
      return [{ ...frameSpan({ start: step / 2, step }, moment.index, moment.index + 1), label: String(speaker.id) }];
    });
    const turns = joinTurns(spreadTurns(cells, due));
    const shared = intersection(overlap, due);
    const others = () => {
      const earlier = present.flatMap(({ id, latest }) => (latest ? [{ ...latest, label: String(id) }] : []));
      const coming = cells.filter(({ start, label }) => start >= range.end && speakers.get(label)?.latest);
      return secondSpeakers([...earlier, ...turns, ...coming], shared, undefined);
    };
    const all = shared.length > 0 ? joinTurns([...turns, ...others()]) : turns;
    for (const turn of turns) {
      const speaker = speakers.get(turn.label) as Speaker;
      speaker.latest = turn;
      speaker.printed += turn.end - turn.start;
    }
    return all.map((turn) => ({ ...turn, label: this.labels.labelOf(speakers.get(turn.label) as Speaker) }));
  }
}
