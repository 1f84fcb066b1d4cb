// Most label formats have no place to say who wrote them. So a result is known by its form, its stamp, its labels and where it lies.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { readBytes } from '../audio/file-bytes.js';
import { asWritten, parseWritten, withoutKnownWords } from '../labels/as-written.js';
import { labelFormatOf } from '../labels/formats.js';
import { readLabels } from '../labels/index.js';
import type { Transcript } from '../labels/transcript.js';
import type { Objection } from './guard.js';
import { entriesOf, referencePlaces, stem } from './reference-places.js';
import { isStamped, type Origin } from './stamp.js';

/** What is known of the labels that a command will write. */
export interface LabelOutput {
  /** By default `found`. Such turns never replace converted ones. */
  readonly origin?: Origin;
  /** Whether the audio can be heard only once, so that a refusal must not wait for the result. */
  readonly isLive?: boolean;
  /** Whether they may have names or words, and not only `speaker1`, `sound1` and so on. */
  readonly givesNames?: boolean;
  /** Whether the user gave only a folder, so that the files get the very names that references have. */
  readonly toFolder?: boolean;
  /** Whether an earlier run's own record names the file, so that it is no reference. */
  readonly isListed?: boolean;
  /** The transcripts whose words they will have. A result with the same words is as good as one with none. */
  readonly transcripts?: readonly Transcript[];
}

const NUMBERED = /^((speaker|sound)\d+|channel\d+(-\d+)?)$/;

/**
 * The objection for label files. An earlier result is exactly as diarist writes its turns, so it holds no comments or further
 * columns, and it has only names and words that the command gives. Even so it stays if it has been saved since or lies where a
 * reference would, unless the new result is the same.
 */
export function unlessEarlierLabels(output: LabelOutput = {}): Objection {
  const { origin = 'found', isLive, givesNames, toFolder, isListed, transcripts = [] } = output;
  const places = referencePlaces();
  return async (path, contents) => {
    const earlier = await readAsWritten(path);
    if (!earlier) return 'is not an earlier result as diarist wrote it';
    const own = wordsIn(earlier.annotations.map((one) => withoutKnownWords(one, transcripts)));
    if (own.length > 0 && !givesNames) return holds(own[0]);
    if (earlier.text === '' || (contents === undefined ? !isLive : contents === earlier.text)) return undefined;
    if (!isStamped(path, ['found', origin])) return 'differs from the new result and may have been corrected';
    if (isListed) return undefined;

    const isNew = contents !== undefined && own.length > 0;
    const given = new Set(isNew ? wordsIn(await parseWritten(String(contents), path)) : own);
    const lost = own.find((words) => !given.has(words));
    if (lost !== undefined) return holds(lost);
    const ids = earlier.annotations.map(({ id }) => id);
    // A format for one recording takes its id from the file's name, which then tells nothing.
    const isPlaced =
      own.length === 0
        ? toFolder && places.isWithAudio(path)
        : toFolder || places.isWithAudio(path) || places.isNamedAfter(path, earlier.many ? ids : []);
    const isReference = isPlaced || places.isDeclared(path);
    return isReference ? "differs from the new result and lies where a data set's reference would" : undefined;
  };
}

/**
 * A reference that new RTTM files of one folder would hide. A folder is read for its RTTM first, so results among a data set's
 * audio would be scored in place of labels in any other format.
 */
export async function referenceHiddenBy(paths: readonly string[]): Promise<string | undefined> {
  const { isWithAudio } = referencePlaces();
  const folder = dirname(paths.at(0) ?? '');
  const isNew = (path: string) => labelFormatOf(path) === 'rttm' && !existsSync(path);
  const others = entriesOf(folder).filter(({ name }) => (labelFormatOf(name) ?? 'rttm') !== 'rttm');
  const stems = new Set(others.length > 0 ? paths.filter(isNew).filter(isWithAudio).map(stem) : []);
  for (const path of stems.size > 0 ? others.map(({ name }) => join(folder, name)) : []) {
    const found = await readLabels(path).catch(() => []);
    const own = found.filter(({ id }) => stems.has(stem(`${id}.rttm`)));
    if (wordsIn(own).length > 0) return path;
  }
  return undefined;
}

const holds = (words: string) => `holds "${words.slice(0, 40)}", so it may be a reference or someone's work`;

/** The names and texts in some turns: all that a person may have typed. */
const wordsIn = (transcripts: readonly Transcript[]) =>
  transcripts.flatMap(({ segments, utterances = [] }) =>
    [...segments, ...utterances].flatMap(({ label, text }) =>
      [label, text].filter((words): words is string => !!words && !NUMBERED.test(words)),
    ),
  );

/** A file's text and annotations, if writing those again in some format gives the same text. */
async function readAsWritten(path: string) {
  if (readBytes(path, 0, 4096).includes(0)) return undefined;
  try {
    return await asWritten(readFileSync(path, 'utf8'), path);
  } catch {
    // It holds no labels.
    return undefined;
  }
}
