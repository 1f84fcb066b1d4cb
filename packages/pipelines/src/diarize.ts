import { createContext, specOf, toTimeline, totalDuration, type Annotation, type Audio } from '@diarist/core';
import { openAudio, recordingId, resampleAudio, withSpooled } from '@diarist/io';
import { createReadStream, existsSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { checkOptions, countRange, type DiarizeOptions } from './options.js';

/** A file's path, audio, or a stream of a file's bytes such as standard input. */
export type AudioInput = string | Audio | AsyncIterable<Uint8Array>;

/** Finds who, or what, sounded when in one recording. */
export async function diarize(input: AudioInput, options: DiarizeOptions = {}): Promise<Annotation> {
  const pipeline = await checkOptions(options);
  const { threads = availableParallelism(), speech, region } = options;
  const speakers = countRange(options);
  const context = createContext({ ...options, threads });

  const result = await withAudio(input, { ...options, threads }, async (audio) =>
    context.call(pipeline, {
      audio,
      speakers,
      speech: speech && toTimeline(speech),
      region: region && toTimeline(region),
    }),
  );
  const found = new Set(result.segments.map(({ label }) => label)).size;
  if (found < speakers.min && (options.speakers ?? options.minSpeakers)) {
    // A pipeline with a model may be of any sound.
    const [what, who] = specOf(pipeline)?.model ? ['sound', 'labels'] : ['speech', 'speakers'];
    const reason =
      found === 0
        ? `there is no ${what}`
        : `${totalDuration(result.segments).toFixed(1)} s of ${what} is too little to tell more apart`;
    context.warn(`Found ${found} of the ${speakers.min} ${who} asked for: ${reason}.`);
  }
  return { ...result, id: options.id ?? result.id };
}

async function withAudio<T>(
  input: AudioInput,
  { id, channel, threads, signal }: DiarizeOptions,
  use: (audio: Audio) => Promise<T>,
): Promise<T> {
  if (typeof input !== 'string' && 'blocks' in input) return use(resampleAudio(input));
  if (typeof input === 'string' && !isPipe(input)) return use(await openAudio(input, { id, channel, threads }));
  const [stream, name] = typeof input === 'string' ? [createReadStream(input), input] : [input, id ?? 'stream'];
  return withSpooled(
    stream,
    async (path) => use(await openAudio(path, { id: id ?? recordingId(name), name, channel, threads })),
    signal,
  );
}

/** A named pipe, or a shell's `<(command)`, can be read only once. */
function isPipe(path: string): boolean {
  const stats = existsSync(path) ? statSync(path) : undefined;
  return stats !== undefined && (stats.isFIFO() || stats.isSocket());
}
