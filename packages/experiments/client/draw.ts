import type { Track, View } from '../src/report/view.js';
import { clock, ERROR_NAMES } from './times.js';

/** The stretch of a recording that is on screen. */
export interface Span {
  start: number;
  length: number;
}

/** In pixels: the names at the left, and the heights of the axis, the waveform, a lane of turns and a row of errors. */
export const GUTTER = 150;
const [AXIS, WAVE, LANE, ERROR, GAP] = [20, 64, 18, 9, 9];
/** Paul Tol's light colours, which take dark text. A label that is mapped to none is grey. */
const COLOURS = ['#77aadd', '#ee8866', '#eedd88', '#44bb99', '#ffaabb', '#99ddff', '#bbcc33', '#aaaa00'];
const GREYS = ['#dddddd', '#bbbbbb'];
const TICKS = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21600];

/** Each turn's lane: the first that is free. */
function lanesOf({ turns }: Track) {
  const ends: number[] = [];
  const lanes = new Uint16Array(turns.length / 3).map((_, i) => {
    const free = ends.findIndex((end) => end <= turns[3 * i]);
    ends[free < 0 ? ends.length : free] = turns[3 * i + 1];
    return free < 0 ? ends.length - 1 : free;
  });
  return { lanes, count: Math.max(1, ends.length) };
}

/** Makes a function that draws a recording: all of it for a new span, and otherwise only the cursor. */
export function painter(canvas: HTMLCanvasElement, view: View): (span: Span, cursor: number) => void {
  const style = getComputedStyle(canvas);
  const paint = (name: string) => style.getPropertyValue(`--${name.replace(' ', '-')}`);
  const peaks = Uint8Array.from(atob(view.peaks), (byte) => byte.charCodeAt(0));
  const layouts = view.tracks.map(lanesOf);
  const heights = view.tracks.map(({ errors = [] }, i) => layouts[i].count * LANE + errors.length * ERROR + GAP);
  const height = heights.reduce((a, b) => a + b, AXIS + WAVE + GAP);
  canvas.style.height = `${height}px`;
  const picture = document.createElement('canvas');
  let drawn = '';

  function drawAll({ start, length }: Span, width: number) {
    [picture.width, picture.height] = [canvas.width, canvas.height] = [
      width * devicePixelRatio,
      height * devicePixelRatio,
    ];
    const pen = picture.getContext('2d') as CanvasRenderingContext2D;
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.textBaseline = 'middle';
    const xOf = (time: number) => GUTTER + Math.min(1, Math.max(0, (time - start) / length)) * (width - GUTTER);
    const write = (text: string, x: number, y: number, size = 12, room?: number) => {
      [pen.fillStyle, pen.font] = ['#1b1f24', `${size}px system-ui, sans-serif`];
      pen.fillText(text, x, y, room);
    };
    /** Fills the box of a stretch of time, and gives its width. */
    const box = (from: number, to: number, y: number, tall: number, colour: string) => {
      if (to <= start || from >= start + length) return 0;
      pen.fillStyle = colour;
      pen.fillRect(xOf(from), y, Math.max(0.5, xOf(to) - xOf(from)), tall);
      return xOf(to) - xOf(from);
    };

    const tick = TICKS.find((step) => (step / length) * (width - GUTTER) > 70) ?? 43200;
    for (let time = Math.ceil(start / tick) * tick; time < start + length; time += tick) {
      box(time, time + 1e-6, 0, height, '#c3c9d0');
      write(clock(time, tick < 1 ? 1 : 0), xOf(time) + 3, AXIS / 2, 11);
    }
    pen.fillStyle = '#66707c';
    const peakAt = (x: number) =>
      Math.floor(((start + ((x - GUTTER) / (width - GUTTER)) * length) / view.duration) * peaks.length);
    for (let x = GUTTER; x < width; x++) {
      const peak = peaks
        .subarray(peakAt(x), Math.max(peakAt(x) + 1, peakAt(x + 1)))
        .reduce((a, b) => Math.max(a, b), 0);
      pen.fillRect(x, AXIS + (WAVE / 2) * (1 - peak / 255), 1, (WAVE * peak) / 255);
    }

    let y = AXIS + WAVE + GAP;
    view.tracks.forEach(({ name, labels, colours, turns, errors = [] }, t) => {
      const { lanes, count } = layouts[t];
      write(name.length > 30 ? `${name.slice(0, 12)}…${name.slice(-17)}` : name, 2, y + LANE / 2, 13, GUTTER - 8);
      lanes.forEach((lane, i) => {
        const [from, to, label] = [turns[3 * i], turns[3 * i + 1], turns[3 * i + 2]];
        const colour =
          colours[label] < 0 ? GREYS[-colours[label] % GREYS.length] : COLOURS[colours[label] % COLOURS.length];
        const room = box(from, to, y + lane * LANE, LANE - 2, colour);
        if (room > 6 * labels[label].length + 4)
          write(labels[label], xOf(from) + 2, y + (lane + 0.45) * LANE, 11, room - 4);
      });
      errors.forEach((list, kind) => {
        const [top, colour] = [y + count * LANE + kind * ERROR, paint(ERROR_NAMES[kind])];
        write(ERROR_NAMES[kind], GUTTER - 62, top + ERROR / 2, 9);
        for (let at = 0; at < list.length; at += 2) box(list[at], list[at + 1], top, ERROR - 2, colour);
      });
      y += heights[t];
      box(start, start + length, y - GAP / 2, 0.5, '#c3c9d0');
    });
    const edges = view.scored ? [0, ...view.scored, view.duration] : [];
    for (let at = 0; at < edges.length; at += 2)
      if (edges[at + 1] > edges[at]) box(edges[at], edges[at + 1], AXIS, height, paint('unscored'));
  }

  return (span, cursor) => {
    const width = canvas.clientWidth;
    if (drawn !== (drawn = String([span.start, span.length, width]))) drawAll(span, width);
    const pen = canvas.getContext('2d') as CanvasRenderingContext2D;
    pen.clearRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(picture, 0, 0);
    const x = GUTTER + ((cursor - span.start) / span.length) * (width - GUTTER);
    pen.fillStyle = '#b3261e';
    if (x >= GUTTER) pen.fillRect(x * devicePixelRatio, 0, 1.5 * devicePixelRatio, canvas.height);
  };
}
