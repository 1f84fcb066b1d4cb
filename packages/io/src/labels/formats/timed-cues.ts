// Subtitles can time each word in two ways, and both repeat the text.
import { groupBy, type Seconds } from '@diarist/core';
import type { Cue, TreeNode } from 'webvtt-parser';
import type { Utterance, Word } from '../transcript.js';

/** A stretch of a cue's text, with the last timestamp before it. */
interface Run {
  readonly text: string;
  readonly stamp?: { readonly time: Seconds };
  readonly isUnderlined: boolean;
}
type Marked = Utterance & { readonly runs: readonly Run[] };

/** YouTube joins its rolling lines with cues that are no longer than this. */
const BLINK: Seconds = 0.05;

const tight = (text = '') => text.replace(/\s/g, '');

/** The cues' utterances, which `voicesOf` gives, with each word once and with its times. */
export function withTimedWords(cues: readonly Cue[], voicesOf: (cue: Cue) => Utterance[]): Utterance[] {
  const marked = cues.flatMap((cue) => {
    const voices = voicesOf(cue);
    return voices.map((voice): Marked => ({ ...voice, runs: voices.length === 1 ? runsOf(cue) : [] }));
  });
  const hasTimestamps = marked.some(({ runs }) => runs.some(({ stamp }) => stamp));
  return (hasTimestamps ? marked.flatMap(byTimestamps) : byHighlights(marked)).map(
    ({ start, end, label, text, words }) => ({
      start,
      end,
      ...(label !== undefined && { label }),
      ...(text !== undefined && { text }),
      ...(words && { words }),
    }),
  );
}

function runsOf({ tree }: Cue): Run[] {
  const runs: Run[] = [];
  let stamp: Run['stamp'];
  const walk = (nodes: readonly TreeNode<'rt' | 'u'>[], isUnderlined: boolean) => {
    for (const node of nodes) {
      if (node.type === 'text') runs.push({ text: node.value, stamp, isUnderlined });
      else if (node.type === 'timestamp') stamp = { time: Math.round(1000 * node.value) / 1000 };
      else if (node.name !== 'rt') walk(node.children as TreeNode<'rt' | 'u'>[], isUnderlined || node.name === 'u');
    }
  };
  walk(tree.children as TreeNode<'rt' | 'u'>[], false);
  return runs;
}

/** WebVTT's timestamps within a cue. YouTube's cues also begin with the last line of the cue before. */
function byTimestamps(cue: Marked, i: number, all: readonly Marked[]): Utterance[] {
  const [first, ...rest] = (cue.text ?? '').split('\n');
  const isBlink = cue.end - cue.start <= BLINK;
  const isRepeat =
    i > 0 &&
    first === all[i - 1].text?.split('\n').at(-1) &&
    (isBlink || (rest.length > 0 && cue.runs.at(0)?.text.includes('\n')));
  if (isRepeat && rest.length === 0) return [];
  const text = isRepeat ? rest.join('\n') : cue.text;
  const runs = cue.runs.map((run, j) => (isRepeat && j === 0 ? { ...run, text: run.text.replace(/^.*\n/, '') } : run));
  if (runs.every(({ stamp }) => !stamp)) return [{ ...cue, text }];
  const stretches = [...groupBy(runs, ({ stamp }) => stamp)];
  const words = stretches.flatMap(([stamp, own], j): Word[] => {
    const parts = own.map((run) => run.text).join('').trimEnd().match(/\s*\S+/g) ?? []; // prettier-ignore
    return parts.map((part, k) => ({
      text: part,
      ...(k === 0 && { start: stamp?.time ?? cue.start }),
      ...(k === parts.length - 1 && { end: stretches.at(j + 1)?.[0]?.time ?? cue.end }),
    }));
  });
  return [{ ...cue, text, words }];
}

/** With `--highlight_words`, Whisper and whisperX write a cue again for each of its words, and underline that one. */
function byHighlights(cues: readonly Marked[]): Utterance[] {
  const groups: { cues: Marked[]; words: Word[]; at: number }[] = [];
  for (const cue of cues) {
    const { start, end, runs } = cue;
    const underlined = runs.findIndex(({ isUnderlined }) => isUnderlined);
    const at = underlined < 0 ? undefined : tight(runs.slice(0, underlined).map(({ text }) => text).join('')).length; // prettier-ignore
    let group = groups.at(-1);
    if (!group || tight(group.cues[0].text) !== tight(cue.text) || (at !== undefined && at <= group.at))
      groups.push((group = { cues: [], words: [], at: -1 }));
    group.cues.push(cue);
    if (at === undefined) continue;
    group.words.push({ text: runs[underlined].text, start, end });
    group.at = at;
  }
  return groups.flatMap(({ cues: own, words }) => {
    const text = own[0].text?.replace(/^\[.*?\]: /, '');
    // An underline for emphasis times nothing.
    const isHighlighted = words.length > 1 || (words.length === 1 && tight(words[0].text) === tight(text));
    return isHighlighted ? { ...own[0], end: own[own.length - 1].end, words } : own;
  });
}
