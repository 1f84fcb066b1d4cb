import { openGpu, topGaussians } from '@diarist/binary-key';
import { ConfigError, specOf, type Spec } from '@diarist/core';
import { threadCount } from '@diarist/io';
import { configure, type PipelineFunction } from './configure.js';
import { fetchModels } from './fetch-models.js';
import { loadPipeline } from './load-pipeline.js';
import { prepareNaming, withEmbeddingFile } from './naming.js';
import { countRange, type DiarizeOptions } from './options.js';
import { walkSpec } from './walk-spec.js';

/** The pipeline to run and what names its results, once all that can be checked or fetched without audio has been. */
export async function prepare(options: DiarizeOptions) {
  const { device, embedding } = options;
  const threads = threadCount(options);
  countRange(options);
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
