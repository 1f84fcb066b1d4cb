import type { Track, View } from '../src/report/view.js';

export const ERROR_NAMES = ['miss', 'false alarm', 'confusion'];

/** A time as a clock shows it, with so many decimals. */
export function clock(time: number, decimals: number): string {
  const rounded = Number(time.toFixed(decimals));
  const [hours, minutes] = [Math.floor(rounded / 3600), Math.floor(rounded / 60) % 60];
  const seconds = (rounded % 60).toFixed(decimals).replace(/^\d(?!\d)/, '0$&');
  return hours > 0 ? `${hours}:${String(minutes).padStart(2, '0')}:${seconds}` : `${minutes}:${seconds}`;
}

/** In words, what each track has at a time. */
export function describeMoment({ tracks }: View, time: number): string {
  const holds = (list: readonly number[], at: number) => list[at] <= time && time < list[at + 1];
  const describe = ({ name, labels, turns, errors = [] }: Track) => {
    const heard = [];
    for (let at = 0; at < turns.length; at += 3) if (holds(turns, at)) heard.push(labels[turns[at + 2]]);
    const faults = ERROR_NAMES.filter((_, kind) =>
      errors.at(kind)?.some((_, at, list) => at % 2 === 0 && holds(list, at)),
    );
    if (labels.length === 1 && labels[0] === name) return heard;
    return [`${name}: ${heard.join(' and ') || 'nobody'}${faults.length > 0 ? ` (${faults.join(', ')})` : ''}`];
  };
  return [clock(time, 1), ...tracks.flatMap(describe)].join(' · ');
}

/** Errors shorter than this many seconds are at the edges of turns, and are stepped over if there are others. */
const SLIGHT = 0.3;

/** The starts of the errors to step through, sorted. */
export function errorStarts({ tracks }: View): number[] {
  const all = tracks.flatMap(({ errors = [] }) =>
    errors.flatMap((list) => list.flatMap((start, at) => (at % 2 ? [] : [{ start, length: list[at + 1] - start }]))),
  );
  const long = all.filter(({ length }) => length >= SLIGHT);
  return (long.length > 0 ? long : all).map(({ start }) => start).sort((a, b) => a - b);
}
