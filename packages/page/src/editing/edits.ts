// Each correction, from one draft to the next.
import { byTime, extent, type Seconds, type Segment } from '@diarist/core';
import type { Draft, Turn } from './draft.js';

/** A draft after a correction, and the turn that came of it. */
export interface Edit {
  readonly draft: Draft;
  readonly turn?: Turn;
}

export type Edge = 'start' | 'end';

export const SHORTEST: Seconds = 0.005;
/** Two turns whose edges are nearer than this share a boundary. */
const TOUCHING: Seconds = 0.0015;

const rounded = (time: Seconds) => Math.round(1000 * time) / 1000;
const overlap = (a: Segment, b: Segment) => a.start < b.end && b.start < a.end;

/** Sounds of one kind at one time are two if their frequencies differ. */
const clash = (a: Turn, b: Turn) =>
  a.label === b.label &&
  overlap(a, b) &&
  !(a.band && b.band && (a.band.low >= b.band.high || b.band.low >= a.band.high));

/** Turns of one label as one, with all their words. */
function joined(turns: readonly Turn[]): Turn {
  if (turns.length === 1) return turns[0];
  const sorted = turns.toSorted(byTime);
  const [said, bands] = [spoken(sorted), sorted.flatMap(({ band }) => band ?? [])];
  return {
    ...extent(turns),
    label: turns[0].label,
    ...(turns.some(({ isFixed }) => isFixed) && { isFixed: true }),
    ...(said.length > 0 && { text: said.map(({ text }) => text).join(' ') }),
    ...(said.length > 0 && said.every(({ words }) => words) && { words: said.flatMap(({ words = [] }) => words) }),
    ...(bands.length > 0 && {
      band: { low: Math.min(...bands.map(({ low }) => low)), high: Math.max(...bands.map(({ high }) => high)) },
    }),
  };
}

/** Nobody overlaps themselves, so each new turn takes in those of its speaker that it reaches. The last is the edit's turn. */
function replace(draft: Draft, old: readonly Turn[], next: readonly Turn[]): Edit {
  const gone = new Set(old);
  let turns = draft.turns.filter((own) => !gone.has(own));
  let turn: Turn | undefined;
  for (const added of next) {
    const reached = turns.filter((own) => clash(own, added));
    if (reached.length > 0) turns = turns.filter((own) => !reached.includes(own));
    turns.push((turn = joined([added, ...reached])));
  }
  return { draft: { ...draft, turns: turns.sort(byTime), pipeline: undefined }, turn };
}

const fixed = (turn: Turn, change: Partial<Turn> = {}): Turn => ({ ...turn, ...change, isFixed: true });

/** The turns that have text of their own. */
export const spoken = (turns: readonly Turn[]) => turns.filter(({ text }) => text);

/** A turn, and its words, as another speaker's. */
export function withLabel(turn: Turn, label: string): Turn {
  const words = turn.words?.map((word) => (word.label === undefined ? word : { ...word, label }));
  return { ...turn, label, ...(words && { words }) };
}

/** Moves one edge of a turn, within the recording. A turn that shares that boundary follows, unless the edge is to move alone. */
export function moveEdge(
  draft: Draft,
  turn: Turn,
  edge: Edge,
  to: Seconds,
  limits: { duration: Seconds; isAlone?: boolean },
): Edit {
  const facing = edge === 'start' ? 'end' : 'start';
  const neighbour = limits.isAlone
    ? undefined
    : draft.turns.find((own) => own !== turn && Math.abs(own[facing] - turn[edge]) < TOUCHING);
  const [before, after] = edge === 'start' ? [neighbour, turn] : [turn, neighbour];
  const [least, most] = [
    before ? before.start + SHORTEST : 0,
    after ? after.end - SHORTEST : Math.max(limits.duration, turn.end),
  ];
  const time = rounded(Math.max(least, Math.min(most, to)));
  if (least > most || time === turn[edge]) return { draft, turn };
  const moved = fixed(turn, { [edge]: time });
  return neighbour
    ? replace(draft, [neighbour, turn], [fixed(neighbour, { [facing]: time }), moved])
    : replace(draft, [turn], [moved]);
}

/** A turn in two. Timed words go to the side of their middles, and other text to the longer side. */
function halves(turn: Turn, time: Seconds): Turn[] {
  const { text, words, ...rest } = turn;
  const parts: Turn[] = [
    { ...rest, end: time },
    { ...rest, start: time },
  ];
  if (words?.some(({ start }) => start !== undefined)) {
    const first = words.findIndex(({ start = 0, end = start }) => start + end >= 2 * time);
    const sides = first < 0 ? [words, []] : [words.slice(0, first), words.slice(first)];
    // The text has its own spacing, which the words may lack.
    const after = sides[0].reduce(
      (from, word) => Math.max(from, (text ?? '').indexOf(word.text.trim(), from) + word.text.trim().length),
      0,
    );
    const texts = first < 0 ? [text, ''] : [text?.slice(0, after), text?.slice(after)];
    for (const i of [0, 1])
      if (sides[i].length > 0) parts[i] = { ...parts[i], text: texts[i]?.trim(), words: sides[i] };
  } else if (text !== undefined) {
    const longer = Number(time - turn.start < turn.end - time);
    parts[longer] = { ...parts[longer], text, ...(words && { words }) };
  }
  return parts;
}

/** Cuts a turn in two, and gives the second. */
export function split(draft: Draft, turn: Turn, at: Seconds): Edit | undefined {
  const time = rounded(at);
  if (time < turn.start + SHORTEST || time > turn.end - SHORTEST) return undefined;
  return replace(
    draft,
    [turn],
    halves(turn, time).map((half) => fixed(half)),
  );
}

export function add(draft: Draft, { start, end }: Segment, label: string): Edit | undefined {
  if (end - start < SHORTEST) return undefined;
  return replace(draft, [], [fixed({ start: rounded(start), end: rounded(end), label })]);
}

export const remove = (draft: Draft, turn: Turn): Edit => replace(draft, [turn], []);

/** Gives a turn to a speaker. To its own, that confirms it. */
export const reassign = (draft: Draft, turn: Turn, label: string): Edit =>
  replace(draft, [turn], [fixed(withLabel(turn, label))]);

/** The draft with one more speaker, who is the last, under a number and a colour that are free. */
export function addSpeaker(draft: Draft): Draft {
  const { speakers, turns } = draft;
  const word =
    speakers.some(({ name }) => /^sound\d+$/.test(name)) || turns.some(({ band }) => band) ? 'sound' : 'speaker';
  let [number, colour] = [speakers.length + 1, 0];
  while (speakers.some(({ name }) => name === `${word}${number}`)) number++;
  while (speakers.some((own) => own.colour === colour)) colour++;
  return { ...draft, speakers: [...speakers, { name: `${word}${number}`, colour }] };
}

/** Gives a speaker another name. If someone has that name, the two are merged. */
export function rename(draft: Draft, from: string, to: string): Draft {
  if (from === to) return draft;
  const isMerge = draft.speakers.some(({ name }) => name === to);
  const speakers = draft.speakers.flatMap((own) => (own.name !== from ? own : isMerge ? [] : { ...own, name: to }));
  const details = Object.entries(draft.about.labels ?? {}).flatMap(([name, own]) =>
    name !== from ? [[name, own] as const] : isMerge ? [] : [[to, own] as const],
  );
  const about = { ...draft.about, ...(draft.about.labels && { labels: Object.fromEntries(details) }) };
  if (!isMerge)
    return {
      ...draft,
      speakers,
      about,
      turns: draft.turns.map((own) => (own.label === from ? withLabel(own, to) : own)),
    };
  const old = draft.turns.filter(({ label }) => label === from);
  return replace(
    { ...draft, speakers, about },
    old,
    old.map((own) => withLabel(own, to)),
  ).draft;
}

/** The parts that clustering again has cut a turn into, with the turn's words shared out among them. */
export function cutAs(turn: Turn, parts: readonly Pick<Turn, 'end' | 'label'>[]): Turn[] {
  let rest = turn;
  return parts.map(({ end, label }) => {
    const [first, second = rest] = end < turn.end ? halves(rest, end) : [rest];
    rest = second;
    return withLabel(first, label);
  });
}
