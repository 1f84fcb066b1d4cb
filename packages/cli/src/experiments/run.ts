import { ConfigError } from '@diarist/core';
import { experimentJsonSchema, formatResults, runExperiment } from '@diarist/experiments';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { interruptible } from '../interruptible.js';
import { print, tell } from '../terminal.js';
import { workOptions, type RunFlags } from './flags.js';
import { letHeapsGrow } from './let-heaps-grow.js';
import { openPresenter } from './present.js';

export function runFile(file: string | undefined, flags: RunFlags): Promise<void> {
  const { schema, set = [], embedding, format } = flags;
  if (schema) return print(`${JSON.stringify(experimentJsonSchema(), undefined, 2)}\n`);
  if (file === undefined) throw new ConfigError('Give an experiment file.');
  const model = embedding && (existsSync(embedding) ? resolve(embedding) : embedding);
  const changes = model ? [...set, `embedding=${JSON.stringify(model)}`] : set;
  letHeapsGrow();
  return interruptible(async (signal) => {
    const options = workOptions(flags, signal);
    const present = await openPresenter(file, flags, options);
    const finished = await runExperiment(file, { ...options, changes, force: flags.force });
    tell(`The results and each system's RTTM are in ${finished.output ?? ''}.`);
    await present(finished, formatResults(finished.results, format));
  });
}
