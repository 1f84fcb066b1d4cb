import { ConfigError, type Hertz, type Seconds } from '@diarist/core';
import * as speakers from '@diarist/speakers';
import type { PipelineFunction } from './configure.js';
import { enrolVoices } from './enrol.js';
import { checkNaming } from './naming.js';
import { countRange, type DiarizeOptions } from './options.js';
import { stream } from './x-vector-presets.js';

/** How to diarize audio that is still arriving. */
export interface OpenStreamOptions extends Pick<
  DiarizeOptions,
  'speakers' | 'minSpeakers' | 'maxSpeakers' | 'voices' | 'likeness' | 'onWarning'
> {
  /** The most seconds of later audio that a label waits for. By default 1. */
  readonly latency?: Seconds;
  /** By default 16 kHz. */
  readonly sampleRate?: Hertz;
  /** The pipeline `stream` with settings of your own, the latency among them. */
  readonly pipeline?: PipelineFunction;
}

/** Opens a stream, which takes samples and gives turns. */
export async function openStream(options: OpenStreamOptions = {}): Promise<speakers.TurnStream> {
  const { latency, sampleRate, voices, likeness } = options;
  if (options.pipeline && latency !== undefined) throw new ConfigError('Give a latency or a pipeline, not both.');
  const pipeline = options.pipeline ?? stream({ latency });
  const count = countRange(options);
  checkNaming(pipeline, options);
  const known =
    voices === undefined ? undefined : await enrolVoices(voices, speakers.streamEmbedding(pipeline), options);
  const turns = await speakers.openStream(pipeline, { sampleRate, speakers: count, known, likeness });
  const least = options.speakers ?? options.minSpeakers;
  return least === undefined ? turns : explainingShortfall(turns, least, options);
}

/** The same stream, which warns at its end if it has given fewer labels than were asked for. */
function explainingShortfall(
  turns: speakers.TurnStream,
  least: number,
  { onWarning }: OpenStreamOptions,
): speakers.TurnStream {
  const labels = new Set<string>();
  const note = (pieces: speakers.Piece[]) => {
    for (const { label } of pieces) if (labels.size < least) labels.add(label);
    return pieces;
  };
  return {
    push: (samples) => turns.push(samples).then(note),
    async end() {
      const pieces = note(await turns.end());
      if (labels.size < least)
        onWarning?.(
          `Found ${labels.size} of the ${least} speakers asked for: a stream may need ${speakers.SPEECH_PER_SPEAKER} s of speech for each.`,
        );
      return pieces;
    },
  };
}
