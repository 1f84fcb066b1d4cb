import { openGpu, topGaussians } from '@diarist/binary-key';
import { ConfigError, specOf, type Spec, type CountRange, type RunOptions, type Segment } from '@diarist/core';
import { availableParallelism } from 'node:os';
import { configure, type PipelineFunction, type StageConfig } from './configure.js';
import { fetchModels } from './fetch-models.js';
import { loadPipeline } from './load-pipeline.js';
import { prepareNaming, withEmbeddingFile, type NamingOptions } from './naming.js';
import { walkSpec } from './walk-spec.js';

/** How to diarize a recording. */
export interface DiarizeOptions extends RunOptions, NamingOptions {
  /** A configured pipeline, the name of one, a YAML or JSON file, or the same as data. By default `binary-key`. */
  readonly pipeline?: PipelineFunction | StageConfig;
  /** The exact number of speakers. */
  readonly speakers?: number;
  readonly minSpeakers?: number;
  readonly maxSpeakers?: number;
  /** Where there is speech, in place of the pipeline's detector. */
  readonly speech?: readonly Segment[];
  /** The only times to diarize. */
  readonly region?: readonly Segment[];
  /** False gives each moment to one label, as subtitles need. */
  readonly overlap?: boolean;
  /** The one channel of a file to take, counted from 1. By default all are mixed. */
  readonly channel?: number;
  /** The result's id. By default the file's name without its extension. */
  readonly id?: string;
}

const MOST_SPEAKERS = 1000;

/** The pipeline to run and what names its results, once all that can be checked or fetched without audio has been. */
export async function prepare(options: DiarizeOptions) {
  const { device, threads = availableParallelism(), embedding } = options;
  countRange(options);
  if (!(Number.isInteger(threads) && threads >= 1))
    throw new ConfigError(`The number of threads cannot be ${threads}.`);
  const given = await toPipeline(options.pipeline);
  const pipeline = typeof embedding === 'string' ? await withEmbeddingFile(given, embedding) : given;
  if (device === 'gpu') await checkGpu(walkSpec(specOf(pipeline)).map(({ spec }) => spec));
  await fetchModels(specOf(pipeline), options);
  return prepareNaming(pipeline, { ...options, threads });
}

async function checkGpu(stages: readonly Spec[]): Promise<void> {
  const votes = stages.find(({ use }) => use === topGaussians.definition.name);
  if (votes) await openGpu(votes.software === true);
  else if (stages.some((stage) => 'provider' in stage))
    throw new ConfigError(
      'A network is put on a GPU by its execution provider. Set model.provider, and not the device.',
    );
}

async function toPipeline(pipeline: DiarizeOptions['pipeline']): Promise<PipelineFunction> {
  if (typeof pipeline !== 'function')
    return typeof pipeline === 'object' ? configure(pipeline) : loadPipeline(pipeline);
  if ('definition' in pipeline) throw new ConfigError('The pipeline is a factory of stages. Call it first.');
  if ('kind' in pipeline && pipeline.kind !== 'pipeline')
    throw new ConfigError(`A stage of kind "${String(pipeline.kind)}" is not a pipeline.`);
  return pipeline;
}

/** The bounds on the number of speakers. */
export function countRange({ speakers, minSpeakers, maxSpeakers }: DiarizeOptions): CountRange {
  const odd = [speakers, minSpeakers, maxSpeakers].find(
    (count) => count !== undefined && !(Number.isInteger(count) && count >= 1 && count <= MOST_SPEAKERS),
  );
  if (odd !== undefined)
    throw new ConfigError(`A number of speakers must be a whole number from 1 to ${MOST_SPEAKERS}, not ${odd}.`);
  if (speakers && (minSpeakers ?? maxSpeakers))
    throw new ConfigError('Give an exact number of speakers or bounds on it, not both.');
  const range = { min: speakers ?? minSpeakers ?? 1, max: speakers ?? maxSpeakers ?? Infinity };
  if (range.min > range.max)
    throw new ConfigError(`At least ${range.min} and at most ${range.max} speakers cannot both hold.`);
  return range;
}
