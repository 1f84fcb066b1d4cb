import { messageOf, type Annotation } from '@diarist/core';
import { diarize, type AudioInput } from './diarize.js';
import type { DiarizeOptions } from './options.js';

/** What came of one recording in a batch: an annotation, or the message of its failure. */
export type Outcome = { readonly id: string; readonly warnings: readonly string[] } & (
  | { readonly annotation: Annotation; readonly error?: undefined }
  | { readonly annotation?: undefined; readonly error: string }
);

/** One recording and its options. For a worker thread they are plain data. */
export interface BatchTask {
  readonly input: AudioInput;
  readonly options: DiarizeOptions & { readonly id: string };
}

/** Diarizes one recording of a batch, which fails alone. */
export default async function runTask({ input, options }: BatchTask): Promise<Outcome> {
  const { id } = options;
  const warnings: string[] = [];
  try {
    return {
      id,
      warnings,
      annotation: await diarize(input, { ...options, onWarning: (message) => warnings.push(message) }),
    };
  } catch (error) {
    options.signal?.throwIfAborted();
    const name = typeof input === 'string' ? input : id;
    const message = messageOf(error);
    return { id, warnings, error: message.startsWith(`${name}: `) ? message : `${name}: ${message}` };
  }
}
