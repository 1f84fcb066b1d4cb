import {
  byTime,
  extent,
  gaps,
  InputError,
  timelinesByLabel,
  type Annotation,
  type LabelledSegment,
} from '@diarist/core';
import { recordingId } from '../files/recording-id.js';
import { forEachLine, parseSegment, quote, splitLines } from './lines.js';
import { toMilliseconds } from './milliseconds.js';

/** Praat reads only strings and free-standing values, which is why its long and short forms are the same to it. */
const TOKEN = /"((?:[^"]|"")*)"|=[ \t]*([^\s"]+)|(?<=^|\s)([-+.\d]\S*)/g;

/**
 * A Praat TextGrid, long or short. With several interval tiers each tier is a label; with one, each interval's text is.
 * Intervals without text are silence. The recording is named after the file.
 */
export function parseTextGrid(text: string, name = 'TextGrid'): Annotation[] {
  const tokens = [...text.matchAll(TOKEN)];
  let at = 0;
  const next = () => {
    const token = tokens.at(at++);
    if (!token) throw new InputError('the TextGrid ends early.');
    return token.at(1)?.replaceAll('""', '"') ?? token.at(2) ?? token[3];
  };
  const repeat = (read: () => void) => {
    const count = next();
    if (!/^\d+$/.test(count)) throw new InputError(`${quote(count)} stands where a count should.`);
    for (let i = 0; i < Number(count); i++) read();
  };

  const tiers: { tier: string; intervals: LabelledSegment[] }[] = [];
  let duration = 0;
  const readGrid = () => {
    at = 2;
    duration = parseSegment(next(), next()).end;
    if (text.includes('<absent>') && at === tokens.length) return;
    repeat(() => {
      const [kind, tier] = [next(), next(), next(), next()];
      const intervals: LabelledSegment[] = [];
      if (kind === 'IntervalTier') tiers.push({ tier, intervals });
      repeat(() => {
        if (kind === 'IntervalTier') intervals.push({ ...parseSegment(next(), next()), label: next().trim() });
        else for (let field = 0; field < 2; field++) next();
      });
    });
    if (at < tokens.length) throw new InputError('the TextGrid holds more than its counts say.');
  };
  forEachLine(name, [0], readGrid, () => splitLines(text.slice(0, tokens.at(at - 1)?.index)).length);

  const segments = tiers.flatMap(({ tier, intervals }) =>
    intervals
      .filter(({ label }) => label)
      .map((interval) => (tiers.length > 1 ? { ...interval, label: tier } : interval)),
  );
  return [{ id: recordingId(name), duration, segments: segments.sort(byTime) }];
}

/** A Praat TextGrid in the long form, with an interval tier for each label. */
export function formatTextGrid(annotation: Annotation): string {
  const segments = toMilliseconds(annotation);
  // Praat refuses a grid without length or without tiers.
  const whole = { start: 0, end: Math.max(annotation.duration ?? 0, extent(segments).end, 0.001) };
  const tiers = segments.length > 0 ? [...timelinesByLabel(segments)] : [['labels', []] as const];
  const string = (value: string) => `"${value.replaceAll('"', '""')}"`;
  const indent = (lines: string[]) => lines.map((line) => `    ${line}`);
  const bounds = ({ start, end } = whole) => [`xmin = ${start}`, `xmax = ${end}`];

  const items = tiers.flatMap(([label, timeline], i) => {
    const intervals = [
      ...timeline.map((segment) => ({ ...segment, label })),
      ...gaps(timeline, whole).map((gap) => ({ ...gap, label: '' })),
    ];
    const body = intervals
      .sort(byTime)
      .flatMap((interval, j) => [
        `intervals [${j + 1}]:`,
        ...indent([...bounds(interval), `text = ${string(interval.label)}`]),
      ]);
    return [
      `item [${i + 1}]:`,
      ...indent([
        'class = "IntervalTier"',
        `name = ${string(label)}`,
        ...bounds(),
        `intervals: size = ${intervals.length}`,
        ...body,
      ]),
    ];
  });
  const head = [
    'File type = "ooTextFile"',
    'Object class = "TextGrid"',
    '',
    ...bounds(),
    'tiers? <exists>',
    `size = ${tiers.length}`,
    'item []:',
  ];
  return `${[...head, ...indent(items)].join('\n')}\n`;
}
