import type { RunOptions, Spec } from '@diarist/core';
import { createContext } from '@diarist/core';
import { isFolder } from '@diarist/io';
import { fetchWeights } from '@diarist/nn';
import { builtInStage, modelFolder, readModelConfig, walkSpec } from '@diarist/pipelines';
import { existsSync } from 'node:fs';
import { CODE } from '../generated/build.js';
import { digest } from './digest.js';
import { hashFile } from './hash-file.js';
import { moduleFiles } from './module-files.js';
import type { Store } from './store.js';

/** For each value in a spec that names a plug-in, a model or another file, the hash of all that is behind it. */
export type SpecFiles = Readonly<Record<string, string>>;

export const isPlugin = ({ use }: Spec) => !builtInStage(use);

/** Makes a function that gives a spec's files. It reads each only once, so it serves one run. */
export function specHasher(store: Store, options: RunOptions = {}): (spec: Spec) => Promise<SpecFiles> {
  const known = new Map<string, Promise<string>>();
  const once = (name: string, hash: () => Promise<string>) => {
    const hashed = known.get(name) ?? hash();
    known.set(name, hashed);
    return hashed;
  };
  const hashAll = async (paths: readonly string[]) =>
    digest(await Promise.all(paths.map((path) => hashFile(path, store))));

  async function hashModel(folder: string): Promise<string> {
    const inputs = Object.values(readModelConfig(folder).inputs);
    return digest([await hashFile(folder, store), await Promise.all(inputs.map(filesOf))]);
  }

  async function filesOf(root: Spec): Promise<SpecFiles> {
    const files: [string, string][] = [];
    const add = async (name: string, hash: () => Promise<string>) => files.push([name, await once(name, hash)]);
    for (const { spec } of walkSpec(root)) {
      const { use, ...settings } = spec;
      const [path, name] = [spec.path, spec.name].map((value) => (typeof value === 'string' ? value : undefined));
      const model = use === 'trained' ? (path ?? name) : undefined;
      if (model) await add(model, () => hashModel(modelFolder(model)));
      else if (path?.startsWith('hf:'))
        await add(path, async () => hashAll([await fetchWeights(path, createContext(options))]));
      else if (path && existsSync(path)) await add(path, () => hashAll([path]));
      if (!isPlugin(spec) || !existsSync(use)) continue;
      await add(use, () => hashAll(moduleFiles(use)));
      for (const value of Object.values(settings).flat())
        if (typeof value === 'string' && existsSync(value) && !isFolder(value))
          await add(value, () => hashAll([value]));
    }
    return Object.fromEntries(files);
  }
  return filesOf;
}

/** A recording, as far as a stage can know it. */
export interface Identity {
  readonly id: string;
  readonly sha256: string;
}

/** The key of a stage's output. It covers diarist's own code, the spec, the files behind that, and the input. */
export function outputKey(spec: Spec, files: SpecFiles, { id, sha256 }: Identity, more: unknown): string {
  const hashed = JSON.stringify(spec, (_, value: unknown) =>
    typeof value === 'string' && Object.hasOwn(files, value) ? `${value}#${files[value]}` : value,
  );
  // Only a plug-in or an oracle can make anything of a recording's name.
  const reads = walkSpec(spec).some(
    (own) => isPlugin(own.spec) || ['oracle', 'reference-speech'].includes(own.spec.use),
  );
  return digest([CODE, hashed, sha256, reads ? id : '', more]);
}
