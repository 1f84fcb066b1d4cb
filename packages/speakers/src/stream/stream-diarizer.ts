import { graphAhc } from '@diarist/clustering';
import {
  clusteringKind,
  ConfigError,
  defineStage,
  featuresKind,
  joinTurns,
  pipelineKind,
  progressThrough,
  slot,
  speechKind,
  walkStages,
  type Annotation,
  type Recording,
  type StageFunction,
} from '@diarist/core';
import * as z from 'zod';
import { meanEmbedding } from '../segments/pooled.js';
import type { VoiceFrames } from '../segments/run-frames.js';
import { switchOptions } from '../segments/switch-costs.js';
import { cepstraOption } from '../segments/voice-space.js';
import type { Embedder } from '../voices/embed-excerpts.js';
import { startStream, type Piece, type StreamOptions, type StreamSettings, type TurnStream } from './turn-stream.js';

/** Online diarization. As a pipeline it plays a recording into a stream, and gives what that would have printed. */
export const streamDiarizer = defineStage({
  name: 'stream',
  kind: pipelineKind,
  description: 'Online diarization: each moment is labelled within a latency, and for good.',
  options: {
    latency: z.number().min(0.2).max(60).default(1).describe('The most seconds of later audio that a label waits for.'),
    novelty: z
      .number()
      .min(-1)
      .max(2)
      .default(0.83)
      .describe(
        'The likeness to every known voice, less its doubt, under which the latest speech is a new voice at once.',
      ),
    memory: z.number().min(30).max(3600).default(480).describe('The seconds of speech that are kept for clustering.'),
    ...switchOptions,
    cepstra: cepstraOption,
  },
  slots: {
    speech: slot(speechKind, 'Voice activity detection.'),
    overlap: slot(speechKind, 'Overlapped speech detection.'),
    model: slot(featuresKind, 'Frame-level speaker embeddings.'),
    cluster: slot(
      clusteringKind,
      'Clusters the remembered speech now and then.',
      // It remembers little of each voice, so any long meeting would pass for a crowd of short speakers.
      graphAhc({ threshold: -0.05, early: 0.55, graph: 0.5, doubt: 0.05, smallest: 1, crowd: 1000 }),
    ),
  },
  gives: () => ['speakers'],
  async run({ audio, speakers, speech, region }, settings, context) {
    const stream = await startStream(settings, { sampleRate: audio.sampleRate, speakers, speech, region });
    const pieces: Piece[] = [];
    let heard = 0;
    for await (const block of audio.blocks()) {
      pieces.push(...(await stream.push(block)));
      await progressThrough(audio, 'listening', (heard += block.length) / audio.sampleRate, context);
    }
    return { id: audio.id, duration: audio.duration, segments: joinTurns([...pieces, ...(await stream.end())]) };
  },
});

/** Opens a pipeline that {@link streamDiarizer} made for audio that is still arriving. */
export async function openStream(
  pipeline: StageFunction<Recording, Annotation>,
  options: StreamOptions = {},
): Promise<TurnStream> {
  return startStream(settingsOf(pipeline), options);
}

/** The speaker embedding of such a pipeline, by which the voices that it is to name are enrolled. */
export function streamEmbedding(pipeline: StageFunction<Recording, Annotation>): Embedder {
  const { model } = settingsOf(pipeline);
  return async (excerpt, context) => {
    const [{ shape, cepstra = 0 }, mean]: [VoiceFrames, Float32Array] = await Promise.all([
      context.call(model, excerpt),
      context.call(meanEmbedding({ model }), excerpt),
    ]);
    return mean.subarray(0, shape[1] - cepstra);
  };
}

function settingsOf(pipeline: StageFunction<Recording, Annotation>): StreamSettings {
  const [{ definition, settings }] = walkStages(pipeline);
  if (definition?.run === streamDiarizer.definition.run) return settings as unknown as StreamSettings;
  throw new ConfigError(`${definition?.name ?? 'This pipeline'} needs the whole recording. Use the pipeline "stream".`);
}
