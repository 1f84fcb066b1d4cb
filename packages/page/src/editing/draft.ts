import { byTime, type Annotation, type LabelledSegment, type Spec, type Transcript, type Word } from '@diarist/core';
import type { Judgement } from '@diarist/speakers';

/** A turn in the page. It has text if it was read from a file that gave it some. */
export interface Turn extends LabelledSegment, Partial<Judgement> {
  readonly text?: string;
  readonly words?: readonly Word[];
  /** Whether a person has made, corrected or confirmed it. Clustering again leaves such a turn as it is. */
  readonly isFixed?: boolean;
}

/** A label, which keeps its row and its colour through every correction. */
export interface Speaker {
  readonly name: string;
  readonly colour: number;
}

/** The labels of a recording at one step of their correction. It is never changed, so undoing is going back to an earlier one. */
export interface Draft {
  /** In order of time. */
  readonly turns: readonly Turn[];
  readonly speakers: readonly Speaker[];
  /** Whatever else came with the turns, which is written with them again. */
  readonly about: Partial<Omit<Transcript, 'segments' | 'utterances'>>;
  /** The pipeline that found the turns, until they are corrected. */
  readonly pipeline?: Spec;
  /** Words that go to whichever turns there are. */
  readonly transcript?: Transcript;
}

export const EMPTY: Draft = { turns: [], speakers: [], about: {} };

/** A draft of some turns. The labels get their rows in order of their first turns. */
export function toDraft({
  segments,
  utterances,
  ...about
}: Omit<Annotation, 'segments'> & { segments: readonly Turn[] }): Draft {
  const turns = segments.toSorted(byTime);
  const speakers = [...new Set(turns.map(({ label }) => label))].map((name, colour) => ({ name, colour }));
  return { turns, speakers, about, ...(utterances && { transcript: { id: about.id, segments: utterances } }) };
}

/** A draft as it is written, without what only the page knows of its turns. */
export function toAnnotation({ turns, about }: Draft, known: Pick<Annotation, 'id' | 'duration'>): Annotation {
  const segments = turns.map((turn) => {
    const plain = { ...turn };
    delete plain.isFixed;
    delete plain.sureness;
    delete plain.weakest;
    return plain;
  });
  const details = Object.entries(about.labels ?? {}).filter(([name]) => turns.some(({ label }) => label === name));
  return { ...known, segments, ...about, ...known, ...(about.labels && { labels: Object.fromEntries(details) }) };
}

/** Some turns, each with its judgement. */
export const judged = (turns: readonly Turn[], judgements: readonly Judgement[] = []): Turn[] =>
  turns.map((turn, i) => ({ ...turn, ...judgements.at(i) }));

/** The turns that nobody has looked at, the least sure first. Without a judgement of the voices, the pipeline's own counts. */
export function byDoubt(turns: readonly Turn[]): Turn[] {
  const sureOf = ({ sureness, confidence }: Turn) => sureness ?? confidence ?? 1;
  return turns.filter(({ isFixed }) => !isFixed).sort((a, b) => sureOf(a) - sureOf(b));
}
