import { createContext, InputError, type RunOptions, type Spec } from '@diarist/core';
import { checkRuntime, fetchWeights } from '@diarist/nn';
import { existsSync } from 'node:fs';
import { builtInStage } from './stages.js';
import { walkSpec } from './walk-spec.js';

/**
 * Downloads the models that a spec names, and checks that its files and onnxruntime are there, so that a run fails before it starts and
 * not once for each recording.
 */
export async function fetchModels(root: Spec | undefined, options: RunOptions = {}): Promise<void> {
  for (const { spec, path } of walkSpec(root)) {
    if (!builtInStage(spec.use)) continue;
    if ('provider' in spec) checkRuntime();
    if (typeof spec.path !== 'string') continue;
    const way = spec.use === 'speaker-embedding' ? '--embedding FILE' : `--set ${[...path, 'path'].join('.')}=FILE`;
    const file = await fetchWeights(spec.path, createContext(options), `with ${way}`);
    if (!existsSync(file)) throw new InputError(`${file}: there is no such file or folder.`);
  }
}
