import { createContext, relabel, toTimeline, totalDuration, withoutOverlap } from '@diarist/core';
import type { Annotation, Context, Recording } from '@diarist/core';
import { availableParallelism } from 'node:os';
import type { PipelineFunction } from './configure.js';
import { countRange, prepare, type DiarizeOptions } from './options.js';
import { withAudio, type AudioInput } from './with-audio.js';

/** Finds who, or what, sounded when in one recording. */
export async function diarize(input: AudioInput, options: DiarizeOptions = {}): Promise<Annotation> {
  const { pipeline, name } = await prepare(options);
  return name(await diarizeWith(pipeline, input, options));
}

/** The same, with a pipeline and options that have been checked, and without names. */
export async function diarizeWith(
  pipeline: PipelineFunction,
  input: AudioInput,
  options: DiarizeOptions,
): Promise<Annotation> {
  const { threads = availableParallelism(), speech, region, overlap = true } = options;
  const context = createContext({ ...options, threads });
  const known = { speakers: countRange(options), speech: speech && toTimeline(speech), region: region && toTimeline(region) };
  const found = await withAudio(input, { ...options, threads }, (audio) => context.call(pipeline, { audio, ...known }));
  const result = overlap ? found : renumber({ ...found, segments: withoutOverlap(found.segments) });
  if (options.speakers ?? options.minSpeakers) explainShortfall(result, known, context);
  return { ...result, id: options.id ?? result.id };
}

/** Labels that a pipeline numbered go by first appearance again. */
function renumber(annotation: Annotation): Annotation {
  let count = 0;
  return relabel(annotation, (label) => label.replace(/^(speaker|sound)\d+$/, (_, word: string) => `${word}${++count}`));
}

function explainShortfall({ segments }: Annotation, { speakers }: Pick<Recording, 'speakers'>, context: Context): void {
  const found = new Set(segments.map(({ label }) => label)).size;
  if (!speakers || found >= speakers.min) return;
  const reason =
    found === 0
      ? 'there is nothing to label'
      : `${totalDuration(segments).toFixed(1)} s is too little to tell more apart`;
  context.warn(`Found ${found} of the ${speakers.min} labels asked for: ${reason}.`);
}
