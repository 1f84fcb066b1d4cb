import { specOf, type Context, type Spec } from '@diarist/core';
import { hearWith, type BuiltNetwork, type WindowModel } from '@diarist/diarizer';
import { writeWhole } from '@diarist/io';
import { openSession, writeOnnx, type Weights } from '@diarist/nn';
import { MODEL_FILES, MODEL_FORMAT, type ModelConfig } from '@diarist/pipelines';
import { join } from 'node:path';
import { cachedInputs } from './frozen-cache.js';
import type { Plan } from './shard-task.js';
import { validate } from './validate.js';

/** A model that is ready to be written, and its DER on the validation data. */
export interface ExportedModel {
  readonly onnx: Uint8Array;
  readonly config: ModelConfig;
  readonly der: number;
}

/** Exports a network at some weights, and validates the very model that users will run. */
export async function exportModel(
  network: BuiltNetwork,
  weights: Weights,
  { recipe, corpus, network: spec, examples }: Plan & { examples: number },
  context: Context,
): Promise<ExportedModel> {
  const { outputs, inputs, step, closedSet } = network;
  const onnx = writeOnnx({ outputs, weights });
  const classes = closedSet && [...corpus.classes];
  const about = { window: recipe.window, step, classes, label: recipe.label };
  const hear = hearWith(await openSession(onnx, { threads: context.threads }), cachedInputs(network, recipe), context);
  const model: WindowModel = { ...about, threshold: 0.5, margin: 0, medians: [1], hear };
  const prescribed = new Map(Object.entries(closedSet?.medians ?? {}));
  const fixed = classes?.map((name) => prescribed.get(name)) ?? [undefined];
  const { der, ...decoding } = await validate(model, { corpus, recipe, fixed }, context);
  const specs = Object.fromEntries(Object.entries(inputs).map(([name, stage]) => [name, specOf(stage) as Spec]));
  const config = {
    ...MODEL_FORMAT,
    ...about,
    ...decoding,
    medians: [...decoding.medians],
    examples,
    inputs: specs,
    network: spec,
  };
  return { onnx, config, der };
}

/** Writes a model's folder. The configuration goes last, since it is what makes the folder a model. */
export function writeModel(folder: string, { onnx, config }: ExportedModel, card: string): void {
  writeWhole(join(folder, MODEL_FILES.weights), onnx);
  writeWhole(join(folder, MODEL_FILES.card), card);
  writeWhole(join(folder, MODEL_FILES.config), `${JSON.stringify(config, undefined, 2)}\n`);
}
