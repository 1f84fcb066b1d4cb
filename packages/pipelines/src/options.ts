import { openGpu } from '@diarist/binary-key';
import {
  ConfigError,
  specOf,
  type Spec,
  type CountRange,
  type RunOptions,
  type Segment,
  type Annotation,
  type Recording,
  type StageFunction,
} from '@diarist/core';
import { configure, type StageConfig } from './configure.js';
import { loadPipeline } from './load-pipeline.js';

/** How to diarize a recording. */
export interface DiarizeOptions extends RunOptions {
  /** A configured pipeline, the name of one, a YAML or JSON file, or the same as data. By default `binary-key`. */
  readonly pipeline?: StageFunction<Recording, Annotation> | StageConfig;
  /** The exact number of speakers. */
  readonly speakers?: number;
  readonly minSpeakers?: number;
  readonly maxSpeakers?: number;
  /** Where there is speech, in place of the pipeline's detector. */
  readonly speech?: readonly Segment[];
  /** The only times to diarize. */
  readonly region?: readonly Segment[];
  /** The one channel of a file to take, counted from 1. By default all are mixed. */
  readonly channel?: number;
  /** The result's id. By default the file's name without its extension. */
  readonly id?: string;
}

const MOST_SPEAKERS = 1000;

/** The pipeline's function, once everything that can be checked without audio has been. */
export async function checkOptions(options: DiarizeOptions): Promise<StageFunction<Recording, Annotation>> {
  const { device, threads = 1 } = options;
  countRange(options);
  if (!(Number.isInteger(threads) && threads >= 1))
    throw new ConfigError(`The number of threads cannot be ${threads}.`);
  const pipeline = await toPipeline(options.pipeline);
  if (device === 'gpu') {
    const { votes, model } = specOf(pipeline) ?? ({} as Partial<Spec>);
    if (model)
      throw new ConfigError(
        'A network is put on a GPU by its execution provider. Set model.provider, and not the device.',
      );
    if (votes) await openGpu((votes as Spec).software === true);
  }
  return pipeline;
}

async function toPipeline(pipeline: DiarizeOptions['pipeline']): Promise<StageFunction<Recording, Annotation>> {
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
