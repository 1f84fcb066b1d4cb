import { InputError, type Segment } from '@diarist/core';
import { fileIdentity, findAudio, recordingId } from '@diarist/io';
import type { AudioInput } from './with-audio.js';

/** One recording of a batch, with what is known of it alone. */
export interface BatchItem {
  readonly input: AudioInput;
  readonly id: string;
  readonly speech?: readonly Segment[];
  readonly region?: readonly Segment[];
}

/** The recordings in files and folders. Two files with one id are an error, since their results could not be told apart. */
export function findRecordings(paths: readonly string[]): (BatchItem & { readonly input: string })[] {
  const byId = new Map<string, string>();
  for (const path of findAudio(paths)) {
    const id = recordingId(path);
    const other = byId.get(id) ?? path;
    if (other !== path && (fileIdentity(other) ?? other) !== (fileIdentity(path) ?? path)) {
      throw new InputError(`${other} and ${path} would both be the recording "${id}". Rename one, or run them apart.`);
    }
    byId.set(id, other);
  }
  return [...byId].map(([id, input]) => ({ id, input }));
}
