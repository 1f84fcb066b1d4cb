import { ConfigError, createContext, SAMPLE_RATE, type RunOptions, type Spec } from '@diarist/core';
import { buildNetwork, fit, type Task } from '@diarist/diarizer';
import { guardOutputs, threadCount, writeWhole } from '@diarist/io';
import { ANY, countElements, viewParameters } from '@diarist/nn';
import { MODEL_FILES, modelFolder, readingRate } from '@diarist/pipelines';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { checkpointPath, loadCheckpoint, saveCheckpoint, type RunState } from './checkpoint.js';
import { readCorpus } from './corpus.js';
import { drawHistory } from './draw-history.js';
import { listWindows } from './examples.js';
import { exportModel, writeModel } from './export-model.js';
import { bestValidation, recordStep, type History } from './history.js';
import { identify } from './identify.js';
import { modelCard } from './model-card.js';
import { loadRecipe } from './recipe.js';
import { sharedFloats, startShardPool } from './shard-pool.js';
import { findStartingPoint, firstWeights } from './starting-point.js';
import { taskOf } from './tasks.js';

/** Where a run stands after a step. */
export interface TrainingStatus {
  /** The examples seen, of `total`. */
  readonly examples: number;
  readonly total: number;
  /** The mean loss of the latest steps. */
  readonly loss: number;
  /** Examples a second since this process began to train, validation included. */
  readonly speed: number;
  /** The validation DER, as a fraction, if this step was validated. */
  readonly der?: number;
  /** In its place for a speaker embedding: the equal error rate. */
  readonly eer?: number;
}

/** How to run a recipe. None of it but `changes` changes the result. */
export interface TrainOptions extends Pick<RunOptions, 'signal' | 'threads' | 'onProgress' | 'onWarning'> {
  /** Changes to the recipe, each `a.b=value`. */
  readonly changes?: readonly string[];
  /** Replaces files in the output folder that are not this run's, though never an input. */
  readonly force?: boolean;
  /** Told after each step. */
  readonly onStep?: (status: TrainingStatus) => void;
}

/** A finished run. */
export interface TrainingResult {
  /** The model's folder. If its task is `activities`, `diarize` takes it as a pipeline. */
  readonly folder: string;
  readonly task: Task;
  /** The validation DER, as a fraction. For `speech` it has no confusion, and for an `embedding` it is NaN. */
  readonly der: number;
  /** A speaker embedding's equal error rate, as a fraction. */
  readonly eer?: number;
  /** Of an activity, or of the cosine at the equal error rate. */
  readonly threshold: number;
  /** The windows that were left out for having more classes than the network has channels. */
  readonly filtered: number;
}

const CHECKPOINT_MILLISECONDS = 30_000;
/** The most points in the plot of the loss. */
const POINTS = 200;

/** Trains a network by a recipe, a file or the same as data. If its output folder holds a checkpoint, it goes on from there. */
export async function train(source: string | object, options: TrainOptions = {}): Promise<TrainingResult> {
  const recipe = await loadRecipe(source, options.changes);
  const { output: folder, window, batch, validateEvery, patience } = recipe;
  // Only a checkpoint shows that a folder's files are a run's own.
  const isRun = existsSync(checkpointPath(folder));
  const filesOf = (model: string) => Object.values(MODEL_FILES).map((name) => join(model, name));
  await guardOutputs([checkpointPath(folder), join(folder, 'training.svg'), ...filesOf(folder)], {
    force: options.force,
    inputs: [
      ...(typeof source === 'string' ? [source] : []),
      ...(recipe.from ? filesOf(modelFolder(recipe.from, recipe.base)) : []),
    ],
    objection: () => (isRun ? undefined : 'is not from a run that can go on'),
  });
  const threads = threadCount(options);
  const context = createContext({ ...options, threads });
  const start = await findStartingPoint(recipe);
  const build = (size: number, classes: number) =>
    buildNetwork(start.network, { batch: size, window, classes, sampleRate: start.sampleRate }, context);
  const trial = await build(ANY, 1);
  const task = taskOf(trial, recipe);
  if (readingRate(start) !== SAMPLE_RATE && trial.task)
    throw new ConfigError('The networks of x-vector hear 16 kHz audio, at its own speed.');
  const read = await readCorpus(recipe, start, context);
  const corpus = { ...read, classes: task.classes?.(read, recipe, Boolean(trial.closedSet)) ?? read.classes };
  const plan = { recipe, corpus, network: start.network.spec as Spec };
  const [learning, exported] = await Promise.all([recipe.shard, ANY].map((size) => build(size, corpus.classes.length)));

  const { parameters } = learning.scope;
  const size = countElements(parameters);
  const state: RunState = {
    weights: sharedFloats(size),
    first: new Float32Array(size),
    second: new Float32Array(size),
    ...(patience && { best: new Float32Array(size) }),
  };
  state.weights.set(firstWeights(start, parameters, { ...recipe, ...corpus }, context));
  const identity = identify(plan, start);
  const { starts, formerStarts = starts } = corpus.store;
  const former = identify({ ...plan, corpus: { ...corpus, store: { ...corpus.store, starts: formerStarts } } }, start);
  const filtered =
    recipe.data && !recipe.augment && !learning.task ? listWindows(corpus, window, learning.capacity).filtered : 0;
  const history: History = loadCheckpoint(folder, state, identity, former) ?? {
    step: 0,
    filtered,
    losses: [],
    validations: [],
  };
  const steps = Math.ceil(recipe.examples / batch);
  if (history.step > steps)
    throw new ConfigError(`${folder} has already been trained on ${history.step * batch} examples.`);
  if (history.step > 0)
    context.warn(`Going on from the checkpoint in ${folder}, after ${history.step * batch} examples.`);

  const inherited = start.parent?.config.examples ?? 0;
  const onProgress = () => options.onProgress?.({ task: 'validating', fraction: history.step / steps });
  const validating = createContext({ ...options, threads, onProgress });
  const exportAt = (weights: Float32Array, examples: number) =>
    exportModel(exported, viewParameters(parameters, weights), { ...plan, examples: inherited + examples }, validating);
  const hasStalled = () => bestValidation(history).since >= (patience ?? Infinity);
  const finish = async () => {
    const examples = history.step * batch;
    const model = await exportAt(state.weights, examples);
    history.validations = [
      ...history.validations.filter((point) => point.examples < examples),
      { examples, ...model.error },
    ];
    if (bestValidation(history).since === 0) state.best?.set(state.weights);
    saveCheckpoint(folder, state, history, identity);
    writeWhole(join(folder, 'training.svg'), await drawHistory(history));
    return model;
  };

  const pool = await startShardPool(plan, state.weights, threads);
  try {
    const [done, began] = [history.step, performance.now()];
    let [saved, passedOver] = [began, 0];
    const draw = async (step: number) => {
      const result = await pool.batch(step);
      passedOver = result.filtered;
      return result;
    };
    const fitting = hasStalled() ? [] : fit({ ...recipe, parameters, state, done, steps, threads, batch: draw });
    for await (const { step, loss } of fitting) {
      const examples = step * batch;
      const recent = recordStep(history, { step, examples, loss, passedOver }, Math.ceil(steps / POINTS));
      const isDue = step < steps && examples % validateEvery < batch;
      // This comes before any checkpoint of the step, so that a run that goes on has missed no validation.
      const error = isDue ? (await finish()).error : undefined;
      if (options.signal?.aborted || performance.now() - saved > CHECKPOINT_MILLISECONDS) {
        saveCheckpoint(folder, state, history, identity);
        saved = performance.now();
      }
      options.signal?.throwIfAborted();
      const speed = ((step - done) * batch * 1000) / (performance.now() - began);
      options.onStep?.({ examples, total: steps * batch, loss: recent, speed, ...error });
      if (hasStalled()) break;
    }
  } finally {
    await pool.destroy();
  }
  const last = await finish();
  const best = bestValidation(history);
  const isBack = state.best && best.since > 0;
  if (isBack)
    context.warn(`Validation got worse after ${best.examples} examples, so those are the weights that are kept.`);
  const model = isBack ? await exportAt(state.best, best.examples) : last;
  writeModel(folder, model, modelCard(model, plan, isBack ? { ...history, step: best.examples / batch } : history));
  const { task: kind = 'activities', threshold } = model.config;
  return { folder, task: kind, der: NaN, ...model.error, threshold, filtered: history.filtered };
}
