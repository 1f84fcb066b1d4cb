// Validation of the networks that give frames: speech and overlap, and the speaker embedding.
import {
  InputError,
  multiply,
  row,
  sumRows,
  toUnitRows,
  transpose,
  zeros,
  type Context,
  type Tensor,
} from '@diarist/core';
import { atLeast, batchInputs, toTarget } from '@diarist/diarizer';
import { equalErrorRate } from '@diarist/metrics';
import type { Corpus } from './corpus.js';
import type { DrawShard } from './examples.js';
import type { Recipe } from './recipe.js';
import { speechExamples, talkOf, voiceClasses, voiceExamples } from './talk-examples.js';
import { SCENE_SEED, type Trial, type Verdict } from './trial.js';

const THRESHOLD = 0.5;
/** Excerpts are compared with at most this many others. */
const MOST_PAIRED = 2000;

/** The validation data in the place of the training data, with the voices as they are. */
function heldOut({ corpus, recipe }: Trial): [Corpus, Recipe] {
  const sounds = corpus.sounds && { ...corpus.sounds, training: corpus.sounds.validation };
  const talk = { voices: [], ...talkOf(recipe), speed: 1, alike: 0 };
  return [
    { ...corpus, training: corpus.validation, sounds },
    { ...recipe, talk, seed: SCENE_SEED, shard: 2 },
  ];
}

async function* run({ network, session }: Trial, draw: DrawShard, count: number, context: Context) {
  for (let pair = 0, left = count; left > 0; pair++) {
    for await (const { audio, segments } of (await draw(pair)).examples) {
      const { data, shape } = (await session.run(await batchInputs(network.inputs, [audio], context))).frames;
      yield { segments, frames: { data, shape: shape.slice(1) } satisfies Tensor };
      await context.progress('validating');
      if (--left === 0) return;
    }
  }
}

/** The share of speaker time that is missed or falsely found, counting up to two speakers. */
export async function validateSpeech(trial: Trial, context: Context): Promise<Verdict> {
  let [wrong, total] = [0, 0];
  const draw = speechExamples(...heldOut(trial));
  for await (const { segments, frames } of run(trial, draw, trial.recipe.validationScenes, context)) {
    const truth = transpose(atLeast(toTarget(segments, trial.network, new Map()).activity));
    truth.data.forEach((share, i) => {
      wrong += Math.abs(share - Number(frames.data[i] > THRESHOLD));
      total += share;
    });
  }
  return { error: { der: wrong / Math.max(1, total) }, threshold: THRESHOLD };
}

/** The equal error rate over all pairs of excerpts, and their mean cosines within a voice and between two. */
export async function validateEmbedding(trial: Trial, context: Context): Promise<Verdict> {
  const data = heldOut(trial);
  voiceClasses(data[0]);
  const count = Math.min(MOST_PAIRED, trial.recipe.validationScenes);
  const vectors = zeros(count, trial.network.outputs.frames.shape[2]);
  const speakers: string[] = [];
  for await (const { segments, frames } of run(trial, voiceExamples(...data), count, context)) {
    row(vectors, speakers.length).set(sumRows(frames));
    speakers.push(segments[0].label);
  }
  toUnitRows(vectors);
  const cosines = multiply(vectors, transpose(vectors));
  const [same, different]: number[][] = [[], []];
  for (let i = 0; i < count; i++)
    for (let j = 0; j < i; j++) (speakers[i] === speakers[j] ? same : different).push(cosines.data[i * count + j]);
  if (same.length === 0 || different.length === 0)
    throw new InputError('Validation drew no voice twice, or only one. Raise "validationScenes".');
  const { rate, threshold } = equalErrorRate(same, different);
  const round = (x: number) => Math.round(1000 * x) / 1000;
  const mean = (values: number[]) => round(values.reduce((a, b) => a + b) / values.length);
  return {
    error: { eer: rate },
    threshold: round(threshold),
    calibration: { same: mean(same), different: mean(different) },
  };
}
