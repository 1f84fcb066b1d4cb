import { groupBy } from '@diarist/core';
import type { Transcript, Utterance } from './transcript.js';

/** An annotation with some labels renamed, all at once, so that two can be swapped or made one. */
export function renameLabels<T extends Transcript>(transcript: T, names: ReadonlyMap<string, string>): T {
  const renamed = <U extends { readonly label?: string }>(item: U): U =>
    item.label !== undefined && names.has(item.label) ? { ...item, label: names.get(item.label) } : item;
  const withWords = (line: Utterance) => renamed(line.words ? { ...line, words: line.words.map(renamed) } : line);
  const { segments, utterances } = transcript;
  const lines = { segments: segments.map(withWords), ...(utterances && { utterances: utterances.map(withWords) }) };
  if (!transcript.labels) return { ...transcript, ...lines };
  const details = Object.entries(transcript.labels).map(([label, own]) => [names.get(label) ?? label, own] as const);
  // What was known of one of two joined labels does not describe both.
  const single = [...groupBy(details, ([label]) => label).values()].filter((same) => same.length === 1).flat();
  return { ...transcript, ...lines, labels: Object.fromEntries(single) };
}
