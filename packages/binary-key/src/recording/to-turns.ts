import { frameAt, frameSpan, type Clock, type LabelledSegment, type Seconds, type Timeline } from '@diarist/core';
import type { Repeat } from '../kinds.js';

/** Gives each repeat its original's labels, and then every frame without a label the nearest one, in place. */
export function completeLabels(labels: Int32Array, repeats: readonly Repeat[]): void {
  for (const { first, end, lag } of repeats) for (let t = first; t < end; t++) labels[t] = labels[t - lag];
  for (let first = labels.indexOf(-1); first >= 0;) {
    let end = first;
    while (labels[end] === -1) end++;
    const middle = first === 0 ? first : end === labels.length ? end : (first + end) >> 1;
    labels.fill(labels[first - 1], first, middle).fill(labels.at(end) ?? 0, middle, end);
    first = labels.indexOf(-1, end);
  }
}

/** Cuts the speech where the frames' label changes, and joins one speaker's turns across pauses shorter than `fill`. */
export function toTurns(speech: Timeline, labels: Int32Array, clock: Clock, fill: Seconds): LabelledSegment[] {
  const turns: { start: Seconds; end: Seconds; label: string }[] = [];
  const add = (start: Seconds, end: Seconds, frame: number) => {
    const label = String(labels.at(Math.min(frame, labels.length - 1)) ?? 0);
    const last = turns.at(-1);
    if (last?.label === label && start - last.end < fill - 1e-6) last.end = end;
    else turns.push({ start, end, label });
  };
  for (const segment of speech) {
    let [start, first] = [segment.start, frameAt(clock, segment.start)];
    for (let t = first + 1, end = Math.min(frameAt(clock, segment.end), labels.length); t < end; t++) {
      if (labels[t] === labels[first]) continue;
      const change = frameSpan(clock, t, t).start;
      add(start, change, first);
      [start, first] = [change, t];
    }
    add(start, segment.end, first);
  }
  return turns;
}
