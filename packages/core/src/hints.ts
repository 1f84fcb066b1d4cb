import type { LabelledSegment } from './annotation.js';
import { crop, extent, type Timeline } from './timeline.js';
import type { Seconds } from './units.js';

/** What a model that hears short windows can tell of voices: for each window in order, the times of each voice in it. */
export type Hints = readonly (readonly Timeline[])[];

/** How long hints took two labels for one voice, and for two. */
export interface Verdict {
  readonly labels: readonly [string, string];
  readonly same: Seconds;
  readonly apart: Seconds;
}

/**
 * What hints say of each pair of labels that shares a window, given turns sorted by start. A pair counts for half the lesser
 * of its two times in a window, since each moment is in about two.
 */
export function weighHints(hints: Hints, turns: readonly LabelledSegment[]): Verdict[] {
  const verdicts = new Map<string, { labels: [string, string]; same: Seconds; apart: Seconds }>();
  let [open, next]: [LabelledSegment[], number] = [[], 0];
  const windows = hints.map((voices) => ({ voices, ...extent(voices.flat()) })).sort((a, b) => a.start - b.start);
  for (const { voices, start, end } of windows) {
    while (next < turns.length && turns[next].start < end) open.push(turns[next++]);
    open = open.filter((turn) => turn.end > start);
    const shares = voices.flatMap((times, voice) => {
      const seconds = new Map<string, Seconds>();
      for (const { start, end, label } of crop(open, times))
        seconds.set(label, (seconds.get(label) ?? 0) + end - start);
      return [...seconds].map(([label, time]) => ({ voice, label, time }));
    });
    for (const a of shares) {
      for (const b of shares.filter(({ label }) => label > a.label)) {
        const key = `${a.label}\n${b.label}`;
        const verdict = verdicts.get(key) ?? { labels: [a.label, b.label], same: 0, apart: 0 };
        verdict[a.voice === b.voice ? 'same' : 'apart'] += Math.min(a.time, b.time) / 2;
        verdicts.set(key, verdict);
      }
    }
  }
  return [...verdicts.values()];
}

/** The hints inside some times. Windows with nothing left are dropped. */
export function cropHints(hints: Hints, times: Timeline): Hints {
  return hints
    .map((voices) => voices.map((own) => crop(own, times)).filter((own) => own.length > 0))
    .filter((voices) => voices.length > 0);
}
