import { InputError, utterancesOf } from '@diarist/core';
import { decodeText } from '../files/decode-text.js';
import { parseSource, toTranscript } from './parse-labels.js';
import type { ReadOptions, Source } from './source.js';
import type { Transcript } from './transcript.js';

/** A file that has turns, and no words in them. */
export class WordlessError extends InputError {}

/**
 * The transcripts in a file that is read for its words. Unlike `parseTranscripts`, this keeps the text exactly as it is spelled,
 * asks for no speakers, finds the times of words in subtitles, and refuses a file of turns alone.
 */
export async function parseWords(
  contents: string | Uint8Array,
  name: string,
  options: ReadOptions = {},
): Promise<Transcript[]> {
  return wordsIn({ text: typeof contents === 'string' ? contents : decodeWords(contents), name, options });
}

/** The same, of a file as a reader gets it. */
export async function wordsIn(source: Source): Promise<Transcript[]> {
  const found = (await parseSource({ ...source, forWords: true })).map(toTranscript);
  const hasTurns = found.some(({ segments }) => segments.some(({ text, label }) => label && text === undefined));
  if (hasTurns && !found.some((one) => one.utterances ?? utterancesOf(one).length > 0))
    throw new WordlessError(`${source.name}: it has turns, but no words.`);
  return found;
}

/** whisper.cpp writes each token's bytes as they are, and a token may be part of a character. Its segments' texts are whole. */
export function decodeWords(bytes: Uint8Array): string {
  try {
    return decodeText(bytes);
  } catch (error) {
    const text = new TextDecoder().decode(bytes);
    if (text.replace(/"tokens": \[\r?\n[^]*?(\n[ \t]*\]|$)/g, '').includes('\ufffd')) throw error;
    return text;
  }
}
