import { ConfigError, defineStage, featuresKind, InputError, type Spec } from '@diarist/core';
import { hearWith, windowModelKind, type NetworkInputs } from '@diarist/diarizer';
import { loadModel, providerOption } from '@diarist/nn';
import { join } from 'node:path';
import * as z from 'zod';
import { MODEL_FILES, readModelConfig } from './model-config.js';
import { modelFolder, SHIPPED } from './model-folder.js';

/** A model that `diarist train` wrote. */
export const trainedModel = defineStage({
  name: 'trained',
  kind: windowModelKind,
  description: 'A model that "diarist train" wrote: one of those shipped, or your own.',
  options: {
    name: z.enum(SHIPPED).optional().describe('A shipped model. They are for non-commercial use.'),
    path: z.string().optional().describe('The folder of a model, which takes the place of `name`.'),
    plugins: z
      .boolean()
      .default(false)
      .describe('Let the model load the modules that it names. They are code: trust their author.'),
    provider: providerOption,
  },
  async run(audio, { name, path, plugins, provider }, context) {
    const folder = path ?? (name && modelFolder(name));
    if (!folder)
      throw new ConfigError(
        'This pipeline ships no weights. Train some with "diarist train", and set model.path to their folder.',
      );
    const config = readModelConfig(folder);
    // The table of stages holds this one, so it is loaded only now.
    const { configureStage } = await import('./configure.js');
    const inputs: Record<string, NetworkInputs[string]> = {};
    for (const [input, spec] of Object.entries(config.inputs))
      inputs[input] = await configureStage(featuresKind, onProvider(spec, provider), { base: folder, plugins });
    const session = await loadModel({ path: join(folder, MODEL_FILES.weights), provider }, audio, context);
    if (!session.outputs.includes('activities') || session.inputs.some((input) => !(input.name in inputs)))
      throw new InputError(`${folder}: ${MODEL_FILES.weights} is not the model that ${MODEL_FILES.config} describes.`);
    return { ...config, hear: hearWith(session, inputs, context) };
  },
});

/** A frozen encoder runs where its model does, wherever it ran in training. */
function onProvider(spec: Spec, provider: string): Spec {
  return JSON.parse(JSON.stringify(spec), (key, value: unknown) => (key === 'provider' ? provider : value)) as Spec;
}
