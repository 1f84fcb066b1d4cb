// Praat and ELAN keep annotations in tiers. A tier may be a person, hold the labels as its texts, or be about something else.
import { byTime, groupBy, InputError, intersection, toTimeline, totalDuration, type Segment } from '@diarist/core';
import { quote } from './lines.js';
import { listed, sayWhich, type Source } from './source.js';
import { hasBracketedNames, isProse, takeNames } from './speaker-names.js';
import type { Utterance } from './transcript.js';

/** A tier of intervals. */
export interface Tier {
  readonly name: string;
  /** Whose it is, where the format has a field for that. */
  readonly participant?: string;
  /** Whether it annotates another tier of the same person. */
  readonly isDependent?: boolean;
  readonly intervals: readonly (Segment & { readonly text: string })[];
}

/** What tiers are called that are not a person, or that are one layer of a person. Of one person's, the first kind is read. */
const KINDS = {
  speech:
    /^(utt(erance)?s?|sentences?|phrases?|ipus?|trans(cri(pt|ption)s?)?|te?xt?|ortho(graphy|graphic)?|ort|trn|v|speech|ref)$/i,
  words: /^(words?|wd|tokens?|mots?|w(o|ö)rter|wort|palabras?|ort-mau)$/i,
  phones: /^(phon(e|eme|etic)?s?|syll(able)?s?|ipa|mau|mas|kan-mau)$/i,
  aside:
    /^(comments?|commentaires?|kommentare?|comentarios?|notes?|remarks?|translations?|ft|gloss(es)?|pos|morph(eme)?s?|gestures?|gaze|nv|tones?|topics?|tasks?|lang(uage)?|emotions?|overlaps?|pauses?)$/i,
  sound: /^(noises?|music|laugh(s|ter)?|background|environment|non[-_ ]?speech|silences?|sounds?|events?)$/i,
  labels:
    /^(speakers?|speaker[-_ ]?(id|name)s?|spk|who|locuteurs?|sprecher|labels?|class(es)?|species|turns?|diari[sz]ation)$/i,
  default: /^(default|tier ?\d*|annotations?|segments?|)$/i,
};
type Kind = keyof typeof KINDS;
const LAYERS: readonly (Kind | undefined)[] = [undefined, 'speech', 'words', 'phones'];
/** What aligners and Praat's own detector call a pause. */
const SILENCE = /^(sil|sp|silent|<sil>|<eps>|<p:>|#|_)$/;

const kindOf = (name: string) => (Object.keys(KINDS) as Kind[]).find((kind) => KINDS[kind].test(name));
const textsOf = ({ intervals }: Tier) => intervals.map(({ text }) => text);
/** As diarist writes it. */
const repeatsItsName = (tier: Tier) => tier.intervals.every(({ text }) => text === tier.name);

/** `Ana - words`, `words@Ana`, `Ana_words` and `Ana [words]` are a person and a kind. */
function describe(tier: Tier): Tier & { person?: string; kind?: Kind } {
  const { name, participant } = tier;
  if (name === participant || (tier.intervals.length > 0 && repeatsItsName(tier)))
    return { ...tier, person: participant ?? name };
  if (kindOf(name)) return { ...tier, person: participant, kind: kindOf(name) };
  const parts =
    /^(.+)@(.+)$/s.exec(name)?.slice(1).reverse() ??
    /^(.*[^-_ ])[-_ ]+\[?([^-_ \]]+)\]?$/.exec(name.slice(0, 200))?.slice(1);
  const [person, layer] = parts && kindOf(parts[0]) && !kindOf(parts[1]) ? parts.reverse() : (parts ?? []);
  const kind = parts && kindOf(layer);
  // "Speaker V" and "dog_sound" are whole names.
  const isLayer = kind && kind !== 'sound' && kind !== 'labels' && kind !== 'default' && layer !== 'V';
  return { ...tier, person: participant ?? (isLayer ? person : name), kind: isLayer ? kind : undefined };
}
type Described = ReturnType<typeof describe>;

/** The turns in a file's tiers. Where that is open to doubt, the file is refused with the way to say which. */
export function readTiers(all: readonly Tier[], source: Source): Utterance[] {
  const { name, options } = source;
  const missing = options.tiers?.find((wanted) => !all.some((tier) => tier.name === wanted.normalize()));
  if (missing !== undefined)
    throw new InputError(`${name}: it has no tier ${quote(missing)}. It has ${listed(all.map((tier) => tier.name))}.`);
  const chosen = all
    .filter((tier) => options.tiers?.some((wanted) => tier.name === wanted.normalize()) ?? true)
    .map(describe)
    .filter(({ isDependent, kind }) => options.tiers ?? (!isDependent || kind === 'labels'));
  const filled = chosen.filter(({ intervals }) => intervals.length > 0);

  if (options.label === 'text') return filled.flatMap(byText).sort(byTime);
  if (options.label === 'tier') return filled.flatMap((tier) => spokenBy(tier.name, tier)).sort(byTime);
  if (options.label !== undefined)
    throw new InputError(`${name}: it has tiers, not columns. ${sayWhich('label=tier', 'label=text')}`);
  if (filled.length === 0) return [];
  if (filled.length === 1) return readOnlyTier(filled[0], chosen, source).sort(byTime);
  if (options.tiers) return filled.flatMap((tier) => spokenBy(tier.person ?? tier.name, tier)).sort(byTime);
  return readSeveral(filled, source).sort(byTime);
}

function byText({ intervals, kind }: Described): Utterance[] {
  return intervals
    .filter(({ text }) => text && !(kind === 'sound' && text === 'silent'))
    .map(({ start, end, text }) => ({ start, end, label: text }));
}

function spokenBy(label: string | undefined, { name, intervals }: Tier): Utterance[] {
  return intervals
    .filter(({ text }) => text === name || !SILENCE.test(text))
    .map(({ start, end, text }) => ({
      start,
      end,
      ...(label !== undefined && { label }),
      ...(text && text !== label && { text }),
    }));
}

function readOnlyTier(tier: Described, all: readonly Described[], source: Source): Utterance[] {
  const { person, participant, kind } = tier;
  const texts = textsOf(tier);
  if (kind === 'labels' && !isProse(texts) && texts.some(Boolean)) return byText(tier);
  if (participant ?? (person && kind)) return spokenBy(person, tier);
  if (isProse(texts) || hasBracketedNames(texts)) {
    const named = takeNames(tier.intervals, source);
    return named.some(({ label }) => label) ? named : spokenBy(person, tier);
  }
  if (!texts.some(Boolean)) return spokenBy(tier.name, tier);
  if (kind === 'words') return spokenBy(undefined, tier);
  if (!person || !all.some((other) => other !== tier && other.person && !other.kind)) return byText(tier);
  if (new Set(texts).size === 1) return spokenBy(person, tier);
  throw new InputError(
    `${source.name}: only the tier ${quote(tier.name)} is filled in. Is it one speaker, or are its texts the labels? ${sayWhich('label=tier', 'label=text')}`,
  );
}

function readSeveral(tiers: readonly Described[], source: Source): Utterance[] {
  const refuse = (cause: string) =>
    new InputError(
      `${source.name}: ${cause} Which of ${listed(tiers.map(({ name }) => name))} are to be read? ${sayWhich('tiers=NAME,NAME')}`,
    );
  // Beside what people say, a tier of noises is not a speaker. Without words, it is a class of sound like the others.
  const hasWords = tiers.some((tier) => isProse(textsOf(tier)) || tier.kind === 'words');
  const asPerson = (tier: Described): Described =>
    (tier.kind === 'labels' && isProse(textsOf(tier))) ||
    (!hasWords && (tier.kind === 'sound' || /^speech$/i.test(tier.name)))
      ? { ...tier, person: tier.participant ?? tier.name, kind: undefined }
      : tier;
  const described = tiers.map(asPerson);
  const holders = described.filter(({ kind }) => kind === 'labels');
  const people = [
    ...groupBy(
      described.filter(({ person, kind }) => person && LAYERS.includes(kind)),
      ({ person }) => person,
    ),
  ];
  const unclear = described.find(({ kind }) => kind === 'default');

  if (holders.length === 1 && people.length === 0) return byText(holders[0]);
  if (holders.length > 0)
    throw refuse(`the tier ${quote(holders[0].name)} may hold the labels, or the other tiers may be them.`);
  if (unclear) throw refuse(`the tier ${quote(unclear.name)} may not be a person.`);
  if (people.length === 0) {
    const spoken = LAYERS.flatMap((layer) => described.filter(({ kind }) => kind === layer)).at(0);
    if (spoken) return takeNames(spokenBy(undefined, spoken), source);
    throw refuse('no tier seems to be a person.');
  }

  const best = people.map(([person = '', own]) => {
    const [first, second] =
      LAYERS.map((layer) => own.filter(({ kind }) => kind === layer)).find((same) => same.length > 0) ?? [];
    if (second as Described | undefined)
      throw refuse(
        `the tiers ${quote(first.name)} and ${quote(second.name)} are both of ${quote(person)}, and may not both be speech.`,
      );
    return first;
  });
  const stray = best.some(({ participant }) => participant) && best.find(({ participant }) => !participant);
  if (stray) throw refuse(`the tier ${quote(stray.name)} has no participant, so it may not be a person.`);
  const echo = findEcho(best);
  if (echo) throw refuse(`the tier ${quote(echo.name)} has the same times as others, so they may not all be people.`);
  return best.flatMap((tier) => spokenBy(tier.person, tier));
}

/** The most tiers that are held against each other. So many are classes of sound. */
const MOST_COMPARED = 50;

/** A tier that lies within the others and covers most of one of them, as a tier of words does under any name. */
function findEcho(tiers: readonly Described[]): Tier | undefined {
  if (tiers.length > MOST_COMPARED) return undefined;
  const times = tiers.map(({ intervals }) => toTimeline(intervals));
  return tiers.findLast((tier, i) => {
    if (tier.participant ?? tier.kind ?? new Set(textsOf(tier)).size === 1) return false;
    const others = times.filter((_, j) => j !== i);
    const shared = (other: readonly Segment[]) => totalDuration(intersection(times[i], other));
    return (
      shared(toTimeline(others.flat())) > 0.9 * totalDuration(times[i]) &&
      others.some((other) => shared(other) > 0.5 * totalDuration(other))
    );
  });
}
