import { byTime, type Annotation, joinTexts, type Segment } from '@diarist/core';
import { isLabelled, type Transcript, type Utterance } from './transcript.js';

/** The segments as text formats hold them: sorted, in whole milliseconds, and not past the end of the recording. */
export function toMilliseconds<T extends Segment>({
  segments,
  duration = Infinity,
}: Pick<Annotation, 'duration'> & { segments: readonly T[] }): T[] {
  const last = Math.floor(duration * 1000 + 1e-6);
  const round = (time: number) => Math.min(Math.round(time * 1000), last) / 1000;
  const rounded = segments.map((segment) => {
    const start = round(segment.start);
    const end = round(segment.end);
    // Copies take most of the time that writing does.
    return start === segment.start && end === segment.end ? segment : { ...segment, start, end };
  });
  return rounded.filter(({ start, end }) => end > start).sort(byTime);
}

/** The same, of the segments that have a label. */
export function turnsToWrite({ segments, duration }: Transcript) {
  return toMilliseconds({ segments: segments.filter(isLabelled), duration });
}

/** What a format with words holds: the utterances in their order, or else the segments. Words are kept whatever their times. */
export function linesToWrite({ utterances, segments, duration }: Transcript): Utterance[] {
  const round = (time: number) => Math.round(time * 1000) / 1000;
  // A control character would make the file unreadable, or drive the terminal that shows it.
  const rounded = (line: Utterance) => ({
    ...line,
    start: round(line.start),
    end: round(line.end),
    text: line.text?.replace(/[^\P{Cc}\t\n]/gu, ' '),
  });
  if (utterances) return utterances.map(rounded);
  const wordless = toMilliseconds({ segments: segments.filter(({ text }) => !text), duration });
  return [...wordless, ...segments.filter(({ text }) => text).map(rounded)].sort(byTime);
}

/** Each label's turns for a tier, which cannot hold overlap: those that overlap are joined, with their words. */
export function tiersToWrite(transcript: Transcript) {
  const tiers = new Map<string, { start: number; end: number; texts: string[] }[]>();
  const lines = linesToWrite(transcript).filter(isLabelled);
  for (const { start, end: given, label, text = '' } of lines) {
    // Neither Praat nor ELAN takes an interval without length.
    const end = Math.max(given, Math.round(1000 * start + 1) / 1000);
    const tier = tiers.get(label) ?? [];
    tiers.set(label, tier);
    const last = tier.at(-1);
    if (!last || last.end <= start) tier.push({ start, end, texts: [text] });
    else Object.assign(last, { end: Math.max(last.end, end) }).texts.push(text);
  }
  const joined = (tier: readonly (Segment & { texts: string[] })[]) =>
    tier.map(({ start, end, texts }) => ({ start, end, text: joinTexts(texts) }));
  return new Map([...tiers].map(([label, tier]) => [label, joined(tier)]));
}
