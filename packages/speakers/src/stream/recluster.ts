import {
  frameAt,
  groupBy,
  maskToTimeline,
  multiply,
  totalDuration,
  zeros,
  type Context,
  type Items,
  type Seconds,
  type StageFunction,
} from '@diarist/core';
import { nearestTurns } from '../segments/boundaries.js';
import { cutSegments, WINDOWS } from '../segments/cut-segments.js';
import { nudged } from '../segments/nudged.js';
import { meanFrames, voiceSpace } from '../segments/voice-space.js';
import { regroup, type Knowledge } from './regroup.js';
import type { Moment, Roster, Speaker } from './roster.js';
import { whitenEmbedding } from './stream-space.js';

/** Segments lie further apart where there would be more than so many. */
const ROWS = 500;
/** Speech is forgotten this much at a time. With less than `LEAST` of each voice in memory, it is forgotten a voice at a time. */
const [PIECE, LEAST]: Seconds[] = [3.2, 15];

/** How to cluster what is remembered. */
export interface Reclustering {
  readonly cluster: StageFunction<Items, Int32Array>;
  readonly memory: Seconds;
  readonly cepstra: number;
}

/** What is known of the frames and the speakers. */
interface Known extends Knowledge {
  /** How many of the frames' last columns are cepstra. */
  readonly cepstra: number | undefined;
  /** The fewest clusters to find. */
  readonly fewest: number;
}

/** Clusters the remembered speech as the offline pipeline would, and gives each cluster to the speaker whose label it has had most. */
export async function recluster(roster: Roster, settings: Reclustering, known: Known, context: Context) {
  forget(roster, settings.memory);
  const moments = [...roster.older, ...roster.recent];
  const { frames, rows, speech, overlap } = asRecording(moments, roster, known.cepstra);
  const times = cutSegments(speech, overlap, {
    window: WINDOWS.window,
    hop: Math.min(WINDOWS.window, Math.max(WINDOWS.hop, totalDuration(speech) / ROWS)),
  });
  const means = meanFrames(frames, times);
  roster.space = whitenEmbedding(voiceSpace(frames, times, settings.cepstra), moments, means);
  roster.renew();

  const before = groupBy(moments, ({ speaker }) => speaker as Speaker);
  const absent = roster.present.filter((speaker) => !before.has(speaker));
  const max = Math.max(1, known.count.max - absent.length);
  const count = { min: Math.max(1, Math.min(known.fewest - absent.length, max)), max };
  const { centre, transform, invariant } = roster.space;
  const vectors = multiply(means, transform, { centre, into: means.data });
  const weights = Float32Array.from(times, totalDuration);
  const labels = await context.call(settings.cluster, { vectors, metric: 'cosine', weights, invariant, times, count });

  const labelOf = new Int32Array(frames.shape[0]);
  const clock = nudged(frames);
  for (const { start, end, label } of nearestTurns({ speech, times, labels }))
    labelOf.fill(Number(label), frameAt(clock, start), frameAt(clock, end));
  const clusters = [...groupBy(moments.keys(), (i) => labelOf[rows[i]]).values()].map((own) =>
    own.map((i) => moments[i]),
  );
  regroup(roster, clusters, before, known);
}

/** The frames end to end, with an empty one for each pause. */
function asRecording(moments: readonly Moment[], { width, step }: Roster, cepstra: number | undefined) {
  let last = -1;
  const rows = moments.map(({ index }, i) => (last += i > 0 && index !== moments[i - 1].index + 1 ? 2 : 1));
  const frames = { ...zeros(last + 1, width), start: step / 2, step, cepstra };
  const [spoken, shared] = [new Uint8Array(last + 1), new Uint8Array(last + 1)];
  moments.forEach(({ frame, isSolo }, i) => {
    frames.data.set(frame, rows[i] * width);
    spoken[rows[i]] = 1;
    shared[rows[i]] = Number(!isSolo);
  });
  return { frames, rows, speech: maskToTimeline(spoken, frames), overlap: maskToTimeline(shared, frames) };
}

/** Drops the oldest frames of whoever has most, down to so many seconds. They stay in their speakers' sums. */
function forget(roster: Roster, memory: Seconds): void {
  const { older, step } = roster;
  const groups = [...groupBy(older, ({ speaker }) => speaker).values()];
  const gone = new Set<Moment>();
  while ((older.length - gone.size) * step > memory) {
    const most = groups.reduce((a, b) => (b.length > a.length ? b : a));
    const endOf = (own: Moment[]) => own.at(-1)?.index ?? Infinity;
    const stalest = groups.reduce((a, b) => (endOf(b) < endOf(a) ? b : a));
    for (const moment of most.length * step < LEAST ? stalest.splice(0) : most.splice(0, Math.ceil(PIECE / step)))
      gone.add(moment);
  }
  roster.older = older.filter((moment) => !gone.has(moment));
}
