import { createContext, InputError, type RunOptions, type Spec } from '@diarist/core';
import { fetchWeights } from '@diarist/nn';
import { existsSync } from 'node:fs';
import { STAGES } from './stages.js';
import { walkSpec } from './walk-spec.js';

/**
 * Downloads the models that a spec names, and checks that its files are there, so that a run fails before it starts and
 * not once for each recording. It gives their paths.
 */
export async function fetchModels(root: Spec | undefined, options: RunOptions = {}): Promise<string[]> {
  const files: string[] = [];
  for (const { spec, path } of walkSpec(root)) {
    if (typeof spec.path !== 'string' || !STAGES.some(({ definition }) => definition.name === spec.use)) continue;
    const way = spec.use === 'speaker-embedding' ? '--embedding FILE' : `--set ${[...path, 'path'].join('.')}=FILE`;
    const file = await fetchWeights(spec.path, createContext(options), `with ${way}`);
    if (!existsSync(file)) throw new InputError(`${file}: there is no such file or folder.`);
    files.push(file);
  }
  return files;
}
