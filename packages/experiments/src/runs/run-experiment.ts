import { ConfigError } from '@diarist/core';
import { formatRttm, writeWhole } from '@diarist/io';
import { dirname, join, resolve, sep } from 'node:path';
import { digest } from '../cache/digest.js';
import type { DatasetSource } from '../data/read-dataset.js';
import { readRecipe } from '../recipe-file.js';
import type { Finished } from '../results/results.js';
import { conduct, type WorkOptions } from './conduct.js';
import { experimentSchema, type ExperimentConfig } from './experiment-file.js';
import { withNames } from './names.js';

/** How to run an experiment. */
export interface ExperimentOptions extends WorkOptions {
  /** Changes to the experiment, each `a.b=value`. */
  readonly changes?: readonly string[];
}

/**
 * Runs an experiment from a YAML or JSON file, or from the same as data. It writes `results.json` and each system's RTTM into
 * the `output` folder, which for a file has a default.
 */
export async function runExperiment(
  source: string | ExperimentConfig,
  options: ExperimentOptions = {},
): Promise<Finished & { readonly output?: string }> {
  const experiment = await readRecipe(source, options.changes ?? [], experimentSchema);
  const base = resolve(typeof source === 'string' ? dirname(source) : '.');
  const { datasets, pipelines } = experiment;
  const sets = typeof datasets === 'string' ? [{ audio: resolve(base, datasets) }] : datasets;
  const named = withNames<DatasetSource>(sets, ({ audio }) => audio, 'data sets');
  const output =
    experiment.output ?? (typeof source === 'string' ? `${source.replace(/\.\w+$/, '')}-results` : undefined);
  const around = named.find(
    ([, { audio, labels = audio }]) => output && (resolve(output) + sep).startsWith(labels + sep),
  );
  if (around)
    throw new ConfigError(
      `${output ?? ''} lies in the data set "${around[0]}", where results would pass for labels. Set another "output".`,
    );
  const finished = await conduct(
    {
      ...experiment,
      base,
      datasets: named,
      pipelines: typeof pipelines === 'string' ? [pipelines] : pipelines,
    },
    options,
  );

  if (output === undefined) return finished;
  for (const [set, { systems }] of finished.turns)
    for (const [system, turns] of systems)
      writeWhole(join(output, fileName(set), `${fileName(system)}.rttm`), formatRttm(turns));
  writeWhole(join(output, 'results.json'), `${JSON.stringify(finished.results, undefined, 2)}\n`);
  return { ...finished, output };
}

/** A name as a file's, on any system. One that had to change by more than its spaces gets a hash, so that no two collide. */
function fileName(name: string): string {
  const plain = name.replaceAll(' ', ',');
  const safe = plain.replace(/^\.|[^\p{L}\p{N}_=,.+-]/gu, '_').slice(0, 80);
  return safe === plain && !name.includes(',') ? safe : `${safe}-${digest(name).slice(0, 8)}`;
}
