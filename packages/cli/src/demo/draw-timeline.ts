import { crop, totalDuration, type Seconds, type Timeline } from '@diarist/core';

/** A named row of a drawing. Rows of one hue have one colour. */
export interface Track {
  readonly name: string;
  readonly timeline: Timeline;
  readonly hue: number;
}

/** Cyan, yellow, magenta, green, blue and red. */
const COLOURS = [36, 33, 35, 32, 34, 31];

/** Groups of tracks as rows of blocks, over an axis of seconds, `columns` characters wide. */
export function drawTimeline(
  groups: readonly (readonly Track[])[],
  duration: Seconds,
  columns: number,
  colour: boolean,
): string {
  const margin = Math.max(...groups.flat().map(({ name }) => name.length)) + 2;
  const width = Math.max(20, columns - margin - 1);
  const cell = duration / width;
  const draw = ({ name, timeline, hue }: Track) => {
    const isOn = (i: number) => totalDuration(crop(timeline, [{ start: i * cell, end: (i + 1) * cell }])) > cell / 2;
    const blocks = Array.from({ length: width }, (_, i) => (isOn(i) ? '█' : '·')).join('');
    return name.padEnd(margin) + (colour ? `\x1b[${COLOURS[hue % COLOURS.length]}m${blocks}\x1b[0m` : blocks);
  };

  let axis = '';
  const tick = 10 * Math.ceil(0.8 * cell);
  for (let time = 0; time / cell + 5 <= width; time += tick) axis = `${axis.padEnd(Math.round(time / cell))}${time} s`;
  return `${groups.map((tracks) => tracks.map(draw).join('\n')).join('\n\n')}\n${' '.repeat(margin)}${axis}\n`;
}
