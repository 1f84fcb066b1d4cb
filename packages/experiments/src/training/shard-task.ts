import { createContext, deriveSeed, messageOf, seededRandom, type Spec } from '@diarist/core';
import { buildNetwork, createLearner, networkKind } from '@diarist/diarizer';
import { configureStage } from '@diarist/pipelines';
import type { Corpus } from './corpus.js';
import { cachedInputs } from './frozen-cache.js';
import type { Recipe } from './recipe.js';
import { taskOf } from './tasks.js';

/** What every thread of a run needs. */
export interface Plan {
  readonly recipe: Recipe;
  readonly network: Spec;
  readonly corpus: Corpus;
}

/** One shard of a batch. The arrays are in shared memory, so a task is cheap to send. */
export interface ShardTask {
  /** A {@link Plan} as JSON. A thread serves one run, and reads it once. */
  readonly plan: Uint8Array;
  /** Counted from the start of the run. */
  readonly shard: number;
  readonly weights: Float32Array;
  /** Without it the shard is only made ready, for a later task. */
  readonly gradient?: Float32Array;
}

/** A shard's loss and the windows that it passed over, or the message of its failure. */
export type ShardResult = { loss: number; filtered: number; error?: undefined } | { error: string };

let prepared: ReturnType<typeof prepare> | undefined;

async function prepare({ recipe, network: spec, corpus }: Plan) {
  const { shard, window } = recipe;
  const context = createContext();
  const sizes = { batch: shard, window, classes: corpus.classes.length, sampleRate: corpus.store.sampleRate };
  const network = await buildNetwork(await configureStage(networkKind, spec), sizes, context);
  const inputs = cachedInputs(network, recipe);
  const drawShard = taskOf(network, recipe).examples(corpus, recipe, network.capacity);
  const learner = await createLearner({ ...network, inputs }, corpus.classes, context);
  const make = async (number: number) => {
    const drawn = await drawShard(number);
    return { batch: await learner.prepare(drawn.examples, shard), filtered: drawn.filtered };
  };
  const ready = new Map<number, ReturnType<typeof make>>();
  return async ({ shard: number, weights, gradient }: ShardTask) => {
    const made = ready.get(number) ?? make(number);
    if (gradient) ready.delete(number);
    else ready.set(number, made);
    const { batch, filtered } = await made;
    const random = seededRandom(deriveSeed(recipe.seed, number, 1));
    return { loss: gradient ? await learner.learn(batch, { weights, random, into: gradient }) : NaN, filtered };
  };
}

/** Makes a shard's examples and works out their gradient, on one thread. */
export default async function runShard(task: ShardTask): Promise<ShardResult> {
  try {
    const run = await (prepared ??= prepare(JSON.parse(new TextDecoder().decode(task.plan.slice())) as Plan));
    return await run(task);
  } catch (error) {
    return { error: messageOf(error) };
  }
}
