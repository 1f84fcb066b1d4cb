import {
  audioFromSamples,
  deriveSeed,
  InputError,
  readSamples,
  sampleRange,
  windowOf,
  within,
  type Audio,
  type LabelledSegment,
  type Seconds,
} from '@diarist/core';
import type { Example } from '@diarist/diarizer';
import { storedAudio } from '../data/sample-store.js';
import { createDice, type Dice } from '../mixing/dice.js';
import { labelledTimes, type Corpus } from './corpus.js';
import type { Recipe } from './recipe.js';
import type { Scenes } from './scenes.js';

/** A shard's examples. They may be made as they are read, and each one's audio is then valid until the next. */
export interface Shard {
  readonly examples: AsyncIterable<Example> | Iterable<Example>;
  /** How many windows were passed over for too many classes, once all the examples are read. */
  readonly filtered: number;
}

/** Gives a shard, by its number alone. */
export type DrawShard = (shard: number) => Shard | Promise<Shard>;

/** After passing over this many windows for one shard, there is no hope of filling it. */
const MOST_FILTERED = 1000;

const classesIn = (segments: readonly LabelledSegment[]) => new Set(segments.map(({ label }) => label)).size;

async function cut(audio: Audio, start: Seconds, end: Seconds, window: Seconds): Promise<Audio> {
  return windowOf(audio, start, await readSamples(audio, { start, end }), Math.round(window * audio.sampleRate));
}

/** Windows of scenes that are mixed as they are needed. */
export function mixedExamples(
  corpus: Corpus,
  { window, seed, shard: size }: Recipe,
  { mixScene, shares }: Scenes,
  capacity: number,
): DrawShard {
  async function* mix(dice: Dice, passOver: () => number): AsyncGenerator<Example> {
    for (let made = 0; made < size;) {
      const short = dice.chance(shares.short) ? dice.between(0.1, 1) : 1;
      const duration = window * (dice.chance(shares.long) ? dice.between(1.2, 4) : short);
      const count = Math.ceil(duration / window);
      const scene = await mixScene(duration, dice);
      const audio = audioFromSamples(scene.samples, corpus.store.sampleRate);
      for (let i = 0; i < count && made < size; i++) {
        const start = Math.floor(dice.random() * Math.max(0, duration - window) * 100) / 100;
        const segments = within(scene.segments, { start, end: start + window });
        const [from, to] = sampleRange({ start, end: start + window }, audio.sampleRate);
        if (classesIn(segments) <= capacity) {
          made++;
          // The features of a window take a pass over its scene too, which one that is the whole scene is spared.
          const isWhole = from === 0 && to === scene.samples.length;
          yield {
            audio: isWhole ? audio : windowOf(audio, start, scene.samples.subarray(from, to), to - from),
            segments,
          };
        } else if (passOver() > MOST_FILTERED) throw new InputError(`Nearly every scene has over ${capacity} classes.`);
      }
    }
  }
  return (number) => {
    const shard = { filtered: 0, examples: mix(createDice(deriveSeed(seed, number)), (): number => ++shard.filtered) };
    return shard;
  };
}

/** A data set's windows, half a window apart, and how many more had too many classes. */
export function listWindows({ store, training }: Corpus, window: Seconds, capacity: number) {
  const all = training.flatMap((entry) => {
    const { index, segments } = entry;
    return labelledTimes(store, entry).flatMap(({ start: first, end: last }) => {
      // A clip a little over a window long is one window.
      const hops = Math.max(0, Math.ceil((last - first - window) / (window / 2) - 0.1));
      return Array.from({ length: hops + 1 }, (_, hop) => {
        const start = Math.max(first, Math.min(first + (hop * window) / 2, last - window));
        const end = Math.min(last, start + window);
        return { index, start, end, segments: within(segments, { start, end }) };
      });
    });
  });
  const windows = all.filter(({ segments }) => classesIn(segments) <= capacity);
  if (windows.length === 0) throw new InputError(`No window of the training data has ${capacity} classes or fewer.`);
  return { windows, filtered: all.length - windows.length };
}

/** A data set's windows, in a new order on each pass. */
export function datasetExamples(corpus: Corpus, { window, seed, shard: size }: Recipe, capacity: number): DrawShard {
  const { windows } = listWindows(corpus, window, capacity);
  const audio = storedAudio(corpus.store);
  let pass = { number: -1, order: windows };
  const nth = (n: number) => {
    const number = Math.floor(n / windows.length);
    if (pass.number !== number) {
      const { random } = createDice(deriveSeed(seed, number));
      const keyed = windows.map((item) => ({ item, key: random() }));
      pass = { number, order: keyed.sort((a, b) => a.key - b.key).map(({ item }) => item) };
    }
    return pass.order[n % windows.length];
  };
  return async (shard) => {
    const examples = Array.from({ length: size }, async (_, i) => {
      const { index, start, end, segments } = nth(shard * size + i);
      return { audio: await cut(audio[index], start, end, window), segments };
    });
    return { examples: await Promise.all(examples), filtered: 0 };
  };
}
