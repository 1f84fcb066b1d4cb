import {
  cropHints,
  frameSpan,
  multiply,
  takeRows,
  type Context,
  type CountRange,
  type Frames,
  type Hints,
  type Seconds,
  type Tensor,
} from '@diarist/core';
import type { KeySettings } from '../slots.js';
import { countVotes, cutPieces, type Evidence, type Piece } from './evidence.js';
import { mergeDown, moveBlocks } from './merge-down.js';

/** Runs of speech, each as its first frame and the one after its last. */
export type Runs = readonly (readonly [number, number])[];

/** A recording's frames, and what else is known of it. */
export interface RecordingFrames extends Frames {
  readonly id: string;
  readonly hints?: Hints;
}

/** The speakers of one window. */
export interface WindowSpeakers {
  readonly blocks: readonly Piece[];
  /** A speaker for each block. */
  readonly labels: Int32Array;
  readonly count: number;
  /** The frame behind each row of the votes. */
  readonly voters: Int32Array;
  /** Each speaker's counts, if the KBM is one that recordings share. */
  readonly shared?: Tensor;
  readonly backend?: string;
}

/** A segment with less speech than this behind its key is not compared, if others have more. */
const LEAST_EVIDENCE: Seconds = 0.2;
/** Frames enough to tell how quiet the quietest are. */
const QUANTILE_SAMPLE = 4096;

/** Binary-key diarization of some runs of speech, with a KBM of their own. */
export async function clusterWindow(
  frames: RecordingFrames,
  speech: Runs,
  speakers: CountRange,
  settings: KeySettings,
  context: Context,
): Promise<WindowSpeakers> {
  const { voters, rowOf } = chooseVoters(frames, speech, settings.quiet);
  const raw = takeRows(frames, voters);
  const normal = await context.call(settings.normalize, raw);
  const kbm = await context.call(settings.kbm, { ...normal, start: frames.step / 2, step: frames.step });
  const vectors = kbm.projection ? multiply(raw, kbm.projection.matrix, kbm.projection) : normal;
  const votes = await context.call(settings.votes, { kbm, frames: vectors });

  const { id, start, step } = frames;
  const ballot = { votes, members: kbm.means.shape[0] };
  const blocks = cutPieces(speech, settings.block / step, 0, rowOf);
  const all = cutPieces(speech, settings.segment / step, Math.round(settings.context / step), rowOf);
  const usable = all.filter(({ firstRow, endRow }) => (endRow - firstRow) * step >= LEAST_EVIDENCE);
  const segments = usable.length >= speakers.min ? usable : all;
  const counts = countVotes(ballot, segments);
  const similarity = await context.call(settings.key, { left: counts, right: counts });
  const evidence: Evidence = {
    ...ballot,
    id,
    vectors,
    kbm,
    start,
    step,
    blocks,
    segments,
    counts,
    key: settings.key,
    similarity,
    hints: frames.hints && cropHints(frames.hints, [frameSpan(frames, speech[0][0], speech[speech.length - 1][1])]),
  };

  const merged = await mergeDown(evidence, speakers, settings, context);
  const candidates = merged.filter(({ partition }) => partition.count <= speakers.max);
  const { partition } = await context.call(settings.select, { evidence, candidates });
  const {
    labels,
    count,
    votes: shared,
  } = await moveBlocks(settings.refine, { evidence, partition }, speakers, context);
  return { blocks, labels, count, voters, shared: kbm.projection && shared, backend: votes.backend };
}

/** The frames of speech that vote: all but the share whose first feature, the energy in MFCCs, is lowest. */
function chooseVoters({ data, shape: [, width] }: Frames, speech: Runs, quiet: number) {
  const [offset, last] = [speech[0][0], speech[speech.length - 1][1]];
  const voters = new Int32Array(speech.reduce((sum, [first, end]) => sum + end - first, 0));
  let spoken = 0;
  for (const [first, end] of speech) for (let t = first; t < end; t++) voters[spoken++] = t;
  const sample = new Float32Array(Math.min(spoken, QUANTILE_SAMPLE));
  for (let i = 0; i < sample.length; i++) sample[i] = data[voters[Math.floor((i * spoken) / sample.length)] * width];
  const least = quiet > 0 ? sample.sort()[Math.floor(quiet * sample.length)] : -Infinity;

  const rows = new Int32Array(last - offset + 1);
  let count = 0;
  for (let i = 0; i < spoken; i++) {
    const t = voters[i];
    rows[t - offset] = count;
    if (!(data[t * width] < least)) voters[count++] = t;
    rows[t + 1 - offset] = count;
  }
  return { voters: voters.subarray(0, count), rowOf: (frame: number) => rows[frame - offset] };
}
