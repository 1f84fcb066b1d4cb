import { groupBy, InputError, toTimeline, type Context, type LabelledSegment, type Timeline } from '@diarist/core';
import { findAudio, findUemFiles, isFolder, readLabels, readUem, recordingId } from '@diarist/io';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';

/** Where a data set's parts are. */
export interface DatasetSource {
  /** A folder of recordings. */
  readonly audio: string;
  /** A label file or a folder of them. By default the table named as the audio's folder, beside it or under DESED's `metadata`, or else that folder. */
  readonly labels?: string;
  /** A UEM file or a folder of them. By default any in the audio's folder. */
  readonly uem?: string;
}

/** A recording's file and its reference. */
export interface DatasetItem {
  readonly id: string;
  readonly path: string;
  readonly segments: readonly LabelledSegment[];
  /** The times that are labelled, if not all. */
  readonly region?: Timeline;
}

/** A data set's recordings. Audio without labels, and labels without audio, are left out with a warning. */
export async function readDataset(source: DatasetSource, context: Pick<Context, 'warn'>): Promise<DatasetItem[]> {
  const audio = resolve(source.audio);
  if (!isFolder(audio)) throw new InputError(`${source.audio}: there is no such folder.`);
  const metadata = audio.replace(/^(.*[\\/])audio(?=[\\/])/, '$1metadata').replace(/_16k$/, '');
  const labels = source.labels ?? [`${audio}.tsv`, `${audio}.csv`, `${metadata}.tsv`].find(existsSync) ?? audio;
  const references = groupBy(await readLabels(labels), ({ id }) => id);
  const regions = groupBy(readUem(source.uem ?? uemFilesIn(audio)), ({ id }) => id);
  const files = groupBy(findAudio([audio]), recordingId);

  const items = [...files].flatMap(([id, [path, twin]]): DatasetItem[] => {
    if (twin) throw new InputError(`${path} and ${twin} would both be the recording "${id}". Rename one.`);
    const segments = references.get(id)?.flatMap((annotation) => annotation.segments);
    const region = regions.get(id)?.flatMap((part) => part.segments);
    return segments ? [{ id, path, segments, region: region && toTimeline(region) }] : [];
  });
  const unlabelled = [...files.keys()].filter((id) => !references.has(id));
  const unheard = [...references.keys()].filter((id) => !files.has(id));
  if (items.length === 0)
    throw new InputError(`No recording in ${audio} (${some(unlabelled)}) is named in ${labels} (${some(unheard)}).`);
  if (unlabelled.length > 0) context.warn(`Left out, with no labels in ${labels}: ${some(unlabelled)}.`);
  if (unheard.length > 0) context.warn(`Left out, with no audio in ${audio}: ${some(unheard)}.`);
  return items;
}

function uemFilesIn(folder: string): string[] {
  try {
    return findUemFiles(folder);
  } catch {
    return [];
  }
}

function some(ids: readonly string[]): string {
  return ids.slice(0, 3).join(', ') + (ids.length > 3 ? ` and ${ids.length - 3} more` : '');
}
