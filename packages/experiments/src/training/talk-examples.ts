import {
  audioFromSamples,
  ConfigError,
  cropAudio,
  deriveSeed,
  difference,
  groupBy,
  InputError,
  intersection,
  SAMPLE_RATE,
  timelinesByLabel,
  toTimeline,
  type Audio,
} from '@diarist/core';
import type { Example } from '@diarist/diarizer';
import * as z from 'zod';
import { storedAudio } from '../data/sample-store.js';
import { createDice } from '../mixing/dice.js';
import type { Scene } from '../mixing/mix-scene.js';
import { mixTalk } from '../mixing/talk/mix-talk.js';
import { drawPair, mixVoice } from '../mixing/talk/mix-voice.js';
import { openStudio } from '../mixing/talk/open-studio.js';
import type { Cast, Studio } from '../mixing/talk/studio.js';
import { talkOptions } from '../mixing/talk/talk-options.js';
import { alikeVoices } from './alike-voices.js';
import type { Corpus } from './corpus.js';
import { datasetExamples, type DrawShard } from './examples.js';
import type { Recipe } from './recipe.js';

/** Seconds that a speaker of a data set must speak alone for, to give an excerpt. */
const LEAST_TURN = 1;

/** A recipe's `talk`, or its defaults. */
export const talkOf = ({ talk }: Recipe) => z.object(talkOptions).parse(talk ?? {});

/** A corpus's voices. In a data set they are the turns of one speaker alone, and a label means nothing in another recording. */
function castOf({ store, training, backgrounds, sounds }: Corpus): Cast {
  const audio = storedAudio(store);
  const clips = training.flatMap(({ index, label, segments, region }): [string, Audio][] => {
    if (label !== undefined) return [[label, audio[index]]];
    const allowed = region ?? [{ start: 0, end: audio[index].duration ?? 0 }];
    return [...timelinesByLabel(segments)].flatMap(([name, own]) =>
      difference(intersection(own, allowed), toTimeline(segments.filter((other) => other.label !== name)))
        .map((turn): [string, Audio] => [`${index}/${name}`, cropAudio(audio[index], turn)])
        .filter(([, { duration = 0 }]) => duration >= LEAST_TURN),
    );
  });
  const spoken = groupBy(clips.filter(([, { duration }]) => duration), ([name]) => name); // prettier-ignore
  const take = (indices: readonly number[] = []) => indices.map((i) => audio[i]).filter(({ duration }) => duration);
  return {
    voices: new Map([...spoken].map(([name, own]) => [name, own.map(([, clip]) => clip)])),
    backgrounds: take(backgrounds),
    music: take(sounds?.training.music),
    noises: take(sounds?.training.noises),
  };
}

type Mixers = (() => Promise<Scene>)[];

/** `draw` gives the mixers of the next few examples. */
function mixed(corpus: Corpus, recipe: Recipe, draw: (studio: Studio) => Mixers | Promise<Mixers>): DrawShard {
  const { window, seed, shard: size } = recipe;
  const studioFor = openStudio(castOf(corpus), talkOf(recipe), window);
  async function* examples(studio: Studio): AsyncGenerator<Example> {
    for (let left = size; left > 0;) {
      for (const mix of (await draw(studio)).slice(0, left)) {
        const { samples, segments } = await mix();
        left--;
        yield { audio: audioFromSamples(samples, SAMPLE_RATE), segments };
      }
    }
  }
  return (shard) => ({ examples: examples(studioFor(createDice(deriveSeed(seed, shard)))), filtered: 0 });
}

/** Conversations that are mixed as they are needed, or the windows of a data set. */
export function speechExamples(corpus: Corpus, recipe: Recipe): DrawShard {
  const isMixed = corpus.training.some(({ label }) => label !== undefined);
  return isMixed
    ? mixed(corpus, recipe, (studio) => [() => mixTalk(recipe.window, studio)])
    : datasetExamples(corpus, recipe, Infinity);
}

/** Excerpts in pairs, each pair of one voice. */
export function voiceExamples(corpus: Corpus, recipe: Recipe): DrawShard {
  if (recipe.shard % 2 === 1) throw new ConfigError('An embedding learns from pairs, so "shard" must be even.');
  let alike: ReturnType<typeof alikeVoices> | undefined;
  return mixed(corpus, recipe, async (studio) => {
    const draw = studio.alike > 0 ? await (alike ??= alikeVoices(castOf(corpus), recipe)) : drawPair;
    return draw(studio).map((voice) => () => mixVoice(recipe.window, studio, voice));
  });
}

/** The speakers. */
export function voiceClasses(corpus: Corpus): string[] {
  const speakers = [...castOf(corpus).voices.keys()];
  if (speakers.length < 2)
    throw new InputError(`An embedding needs two speakers or more, who each speak alone for ${LEAST_TURN} s.`);
  return speakers;
}
