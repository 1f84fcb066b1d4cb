import { row, runs, type Context, type CountRange, type Frames } from '@diarist/core';
import { clusterWindow, type RecordingFrames, type WindowSpeakers } from '../clustering/cluster-window.js';
import type { LocalSpeaker } from '../kinds.js';
import type { KeySettings } from '../slots.js';
import { splitWindows } from './split-windows.js';

/** The speakers of a recording. */
export interface Speakers {
  /** A speaker for each frame of speech that repeats nothing, and -1 for the other frames. */
  readonly labels: Int32Array;
  /** Each speaker's counts of votes, if the KBM is one that recordings share. */
  readonly counts: ReadonlyMap<number, number[]>;
  /** What scored the frames. */
  readonly backends: readonly string[];
}

/** Clusters each window of the speech, and links the windows' speakers. */
export async function labelFrames(
  frames: RecordingFrames,
  speech: Uint8Array,
  speakers: CountRange,
  settings: KeySettings,
  context: Context,
): Promise<Speakers> {
  const windows = splitWindows(runs(speech), settings.window / frames.step);
  const clusterAll = async (least: (window: number) => number) => {
    const found: WindowSpeakers[] = [];
    for (const [i, window] of windows.entries()) {
      await context.progress('clustering', i / windows.length);
      found.push(await clusterWindow(frames, window, { min: least(i), max: speakers.max }, settings, context));
    }
    return found;
  };
  const link = async (found: readonly WindowSpeakers[], bounds: CountRange) =>
    context.call(settings.link, { frames, locals: found.flatMap(localSpeakers), speakers: bounds });

  if (windows.length <= 1) return paint(frames, await clusterAll(() => speakers.min));
  const found = await clusterAll(() => 1);
  const linked = await link(found, { min: 1, max: speakers.max });
  const missing = speakers.min - new Set(linked).size;
  if (missing <= 0) return paint(frames, found, linked);
  // The missing speakers are hidden inside the windows' clusters, so linking less would not find them.
  const finer = await clusterAll((i) => Math.min(speakers.min, found[i].count + missing));
  const enough = finer.reduce((sum, { count }) => sum + count, 0) >= speakers.min;
  const finest = enough ? finer : await clusterAll(() => speakers.min);
  return paint(frames, finest, await link(finest, speakers));
}

function localSpeakers({ blocks, labels, count, voters }: WindowSpeakers, window: number): LocalSpeaker[] {
  const labelOfRow = new Int32Array(voters.length);
  const sizes = new Int32Array(count);
  blocks.forEach(({ firstRow, endRow }, i) => {
    labelOfRow.fill(labels[i], firstRow, endRow);
    sizes[labels[i]] += endRow - firstRow;
  });
  const locals = Array.from(sizes, (size) => ({ window, frames: new Int32Array(size) }));
  for (let row = voters.length - 1; row >= 0; row--)
    locals[labelOfRow[row]].frames[--sizes[labelOfRow[row]]] = voters[row];
  return locals;
}

function paint(frames: Frames, found: readonly WindowSpeakers[], linked?: Int32Array): Speakers {
  const painted = new Int32Array(frames.shape[0]).fill(-1);
  let base = 0;
  const counts = new Map<number, number[]>();
  const labelOf = (local: number) => (linked ? linked[base + local] : local);
  for (const { blocks, labels, count, shared } of found) {
    blocks.forEach(({ first, end }, i) => painted.fill(labelOf(labels[i]), first, end));
    for (let local = 0; shared && local < count; local++) {
      const earlier = counts.get(labelOf(local));
      counts.set(
        labelOf(local),
        Array.from(row(shared, local), (votes, member) => votes + (earlier?.[member] ?? 0)),
      );
    }
    base += count;
  }
  return { labels: painted, counts, backends: [...new Set(found.flatMap(({ backend }) => backend ?? []))] };
}
