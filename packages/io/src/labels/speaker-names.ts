// Subtitles and label tracks have no field for the speaker, so tools put a name in front of the words.
import { InputError, joinTexts } from '@diarist/core';
import { sayWhich, type Source } from './source.js';
import { isLabelled, type Utterance } from './transcript.js';

/** whisperX's `[[Ana]]` and `[Ana]:`. It names every line whose speaker it knows. */
const BRACKETED = /^(?:\[\[(.{1,200}?)\]\]|\[(.{1,200}?)\]:)\s*/;
/** whisper.cpp's `(speaker 0)`, and `[Speaker 0]`. */
const NUMBERED = /^[([]((?:speaker|spk)[ _]?[\w?]{1,8})[)\]]:?\s*/i;
/** Zoom's `Ana Silva:`, perhaps after a caption's dash or chevrons. Speech may begin like that too. */
const PLAIN = /^(?:[-–] ?|>> ?)?([^\s:：!?"[(][^:：!?]{0,79}?) ?(?::(?=\s|$)|：)\s*/;
/** `[door closes]`, `(laughter)`, `♪` */
const NOISE = /^[-\s♪♫]*(\[[^\]]*\]|\([^)]*\)|\*[^*]*\*|♪.*)?[\s♪♫.]*$/;

const isNoise = (text: string) => text.length < 200 && NOISE.test(text);
const wordCount = (text: string) => text.split(/\s+/).length;

/** Whether texts are things that were said, rather than names of speakers or sounds. */
export function isProse(texts: readonly string[]): boolean {
  const distinct = [...new Set(texts)].filter(Boolean);
  if (2 * distinct.length <= texts.length) return false;
  const most = (test: (text: string) => boolean) => 2 * distinct.filter(test).length >= distinct.length;
  const isSentence = (text: string) => /[。？！]$/.test(text) || wordCount(text) >= (/[.?!…]$/.test(text) ? 2 : 6);
  return most(isSentence) || (distinct.length >= 10 && most((text) => wordCount(text) >= 3));
}

/** Whether any of the texts has a name that cannot be taken for anything else. */
export function hasBracketedNames(texts: readonly string[]): boolean {
  return texts.some((text) => BRACKETED.test(text) || NUMBERED.test(text));
}

/** Moves the names in front of the texts into labels. A cue with a line for each of two speakers gives two utterances. */
export function takeNames(cues: readonly Utterance[], source: Source): Utterance[] {
  const texts = cues.map(({ text = '' }) => text);
  const sure = [BRACKETED, NUMBERED].find((pattern) => texts.some((text) => pattern.test(text)));
  const pattern = sure ?? PLAIN;
  const nameIn = (line: string) => pattern.exec(line)?.slice(1).find(Boolean)?.trim();
  const choose = source.forWords && !source.options.unnamed ? certainNames : likelyNames;
  const names = new Set(sure ? [] : choose(texts.filter((text) => !isNoise(text)).map(nameIn)));
  const named = cues.flatMap(({ start, end, text = '', words }) => {
    const parts: { start: number; end: number; label?: string; lines: string[] }[] = [];
    for (const line of text.split('\n')) {
      const name = nameIn(line);
      const last = parts.at(-1);
      if (name && (sure || names.has(name) || (names.size > 0 && /^([-–]|>>)/.test(line)))) {
        const label = /^speaker \?$/i.test(name) ? {} : { label: name };
        parts.push({ start, end, ...label, lines: [line.replace(pattern, '')] });
      } else if (last) last.lines.push(line);
      else parts.push({ start, end, lines: [line] });
    }
    const said = parts.map(({ lines, ...part }) => ({ ...part, text: joinTexts(lines) }));
    return words && said.length === 1 ? { ...said[0], words } : said;
  });
  return settleUnnamed(named, source, sure === BRACKETED ? 1 : 1 / 4);
}

/** If most cues begin with a name, all are names. Otherwise only those that return, or that look like a caption's. */
function likelyNames(found: readonly (string | undefined)[]): string[] {
  const names = found.filter((name) => name !== undefined);
  if (2 * names.length > found.length) return names;
  const seen = new Set<string>();
  const returns = (name: string) => seen.size === seen.add(name).size;
  return names.filter(
    (name) => wordCount(name) <= 3 && (returns(name) || /^\p{Lu}[\p{Lu} .]+$|^S(peaker|PEAKER)/u.test(name)),
  );
}

/** A word must not be lost as a name. So most cues must begin with one, and unless all do, a name must return. */
function certainNames(found: readonly (string | undefined)[]): string[] {
  const names = found.filter((name) => name !== undefined);
  const isConvincing = new Set(names).size < names.length || (names.length === found.length && names.length > 1);
  return 2 * names.length > found.length && isConvincing ? names : [];
}

/**
 * A few cues without a name are nobody's. Where over a `share` of them lack one, the file may name a speaker only at each
 * change, as captions do, and the user must say.
 */
export function settleUnnamed(
  cues: readonly Utterance[],
  { name, options, forWords }: Source,
  share: number,
): Utterance[] {
  const isUnnamed = (cue: Utterance) => !isLabelled(cue) && !isNoise(cue.text ?? '');
  if (options.unnamed === 'previous') {
    let label: string | undefined;
    return cues.map((cue) => (isUnnamed(cue) ? { ...cue, label } : ((label = cue.label ?? label), cue)));
  }
  const count = cues.filter(isUnnamed).length;
  if (!options.unnamed && !forWords && count > Math.max(1, share * cues.length) && cues.some(isLabelled)) {
    throw new InputError(
      `${name}: ${count} of its ${cues.length} cues name no speaker. Do they go on from the cue before, or are they nobody's? ${sayWhich('unnamed=previous', 'unnamed=skip')}`,
    );
  }
  return [...cues];
}
