import {
  sumRows,
  moments,
  multiply,
  rowRange,
  whiteningMatrix,
  crop,
  gaps,
  InputError,
  takeRows,
  toTimeline,
  totalDuration,
  toUnitRows,
} from '@diarist/core';
import type {
  Audio,
  Context,
  Embedded,
  LabelledSegment,
  Seconds,
  Segmented,
  StageFunction,
  Tensor,
} from '@diarist/core';
import { cutSegments, WINDOWS } from '../segments/cut-segments.js';

/** A turn that a person may have made, corrected or confirmed. */
export interface ReviewedTurn extends LabelledSegment {
  readonly isFixed?: boolean;
}

/** A recording's turns, and what describes their voices. */
export interface Review {
  readonly audio: Audio;
  /** In order of their starts. */
  readonly turns: readonly ReviewedTurn[];
  /** A stage of the kind `representation` that gives vectors. */
  readonly representation: StageFunction<Segmented, Embedded>;
}

/** The sliding windows within each turn. */
export interface TurnWindows {
  /** A unit vector for each window. Those of turn `t` are the rows from `firsts[t]` up to `firsts[t + 1]`. */
  readonly vectors: Tensor;
  readonly firsts: readonly number[];
  readonly middles: readonly Seconds[];
  /** The seconds in which it alone is heard that each window stands for, so that a turn's add up to no more than its length. */
  readonly seconds: Float32Array;
  /** For each turn, the others that share most of its time, and so are not its speaker. */
  readonly rivals: readonly (readonly number[])[];
}

/** What overlapped speech counts for. */
const OVERLAPPED = 0.05;
/** Added to each direction's scatter within the turns: a share of the mean direction's power, and an amount that few windows cannot outweigh. */
const [RIDGE, PRIOR] = [0.5, 5];

/** Describes the voice in each turn, as far as it can without the times that the turn shares. */
export async function describeTurns({ audio, turns, representation }: Review, context: Context): Promise<TurnWindows> {
  const others = turns.map((): number[] => []);
  turns.forEach((turn, t) => {
    for (let u = t + 1; u < turns.length && turns[u].start < turn.end; u++) {
      others[t].push(u);
      others[u].push(t);
    }
  });
  const windows = turns.map(({ start, end }, t) => {
    const [whole, shared] = [{ start, end: Math.max(end, start + 1e-3) }, toTimeline(others[t].map((u) => turns[u]))];
    const [times, alone] = [cutSegments([whole], shared, WINDOWS), gaps(shared, whole)];
    return times.map((own) => {
      const share = Math.max(
        OVERLAPPED,
        totalDuration(crop(own, alone)) / Math.min(WINDOWS.window, totalDuration([whole])),
      );
      return { times: own, seconds: (share * totalDuration([whole])) / times.length };
    });
  });
  const firsts = [0];
  for (const own of windows) firsts.push(firsts[firsts.length - 1] + own.length);

  const all = windows.flat();
  const order = [...all.keys()].sort((a, b) => all[a].times[0].start - all[b].times[0].start);
  const embedded = await context.call(representation, { audio, times: order.map((i) => all[i].times) });
  if (!('vectors' in embedded))
    throw new InputError('Turns are reviewed by vectors, and this representation gives none.');
  const places = new Int32Array(all.length);
  order.forEach((i, place) => (places[i] = place));
  return {
    vectors: whitenWithin(toUnitRows(takeRows(embedded.vectors, places)), firsts),
    firsts,
    middles: all.map(({ times }) => (times[0].start + times[times.length - 1].end) / 2),
    seconds: Float32Array.from(all, ({ seconds }) => seconds),
    rivals: turns.map((turn, t) =>
      others[t].filter((u) => 2 * totalDuration(crop([turn], [turns[u]])) > totalDuration([turn])),
    ),
  };
}

/**
 * Unit rows, whitened by how they vary within a turn. That shrinks pitch and effort, by which similar voices differ less from
 * each other than from themselves. It takes no labels, as those may be wrong.
 */
function whitenWithin(vectors: Tensor, firsts: readonly number[]): Tensor {
  const [rows, width] = vectors.shape;
  const centred = { ...vectors, data: vectors.data.slice() };
  firsts.slice(1).forEach((end, t) => {
    const own = rowRange(centred, firsts[t], end);
    const sums = sumRows(own);
    own.data.forEach((x, at) => (own.data[at] = x - sums[at % width] / own.shape[0]));
  });
  const { scatter } = moments(centred);
  for (let d = 0; d < width; d++) scatter[d * width + d] += (RIDGE * rows) / width + PRIOR;
  return toUnitRows(multiply(vectors, whiteningMatrix(scatter, width)));
}
