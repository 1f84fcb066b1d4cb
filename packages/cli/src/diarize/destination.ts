import { ConfigError, type Annotation, type Spec } from '@diarist/core';
import { fileIdentity, formatLabels, holdsAudio, isFolder, LABEL_FORMATS, writeWhole } from '@diarist/io';
import { existsSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { print } from '../terminal.js';

const FORMATS = { ...LABEL_FORMATS, html: { extension: '.html', many: true } };

/** Takes results as they come. */
export interface Destination {
  add(annotation: Annotation): Promise<void>;
  finish(): Promise<void>;
}

interface Request {
  readonly output?: string;
  readonly format?: string;
  readonly ids: readonly string[];
  /** Whether the user gave a folder or several files. */
  readonly batch: boolean;
  /** The files that the run reads. */
  readonly inputs: readonly string[];
  readonly pipeline: Spec | undefined;
  /** For a page: a recording's audio. */
  readonly audioOf: (id: string) => { readonly path?: string; readonly channel?: number };
}

/** Standard output, one file, or a folder with a file for each recording. Whatever cannot work is refused here. */
export function openDestination({
  output,
  format: given,
  ids,
  batch,
  inputs,
  pipeline,
  audioOf,
}: Request): Destination {
  const path = output === '-' ? undefined : output;
  const toFolder =
    path !== undefined && (isFolder(path) || /[\\/]$/.test(path) || (batch && !existsSync(path) && !formatOf(path)));
  const format = parseFormat(given ?? (path && !toFolder ? formatOf(path) : undefined) ?? 'rttm');
  const fileFor = (id: string) => join(path ?? '', id + FORMATS[format].extension);
  const text = async (annotations: readonly Annotation[]) => {
    if (format !== 'html') return formatLabels(annotations, format, pipeline);
    const { formatRecordings } = await import('./page.js');
    const recordings = annotations.map((annotation) => ({ annotation, ...audioOf(annotation.id) }));
    return formatRecordings(recordings, { folder: toFolder ? path : path && dirname(path) });
  };

  if (toFolder) {
    protect(ids.map(fileFor), inputs, true);
    return {
      add: async (annotation) => {
        writeWhole(fileFor(annotation.id), await text([annotation]));
      },
      finish: () => Promise.resolve(),
    };
  }
  if (ids.length > 1 && !FORMATS[format].many)
    throw new ConfigError(`A file in ${format} format holds one recording. Give a folder with -o.`);
  if (path === undefined && format === 'rttm')
    return { add: async (annotation) => print(await text([annotation])), finish: () => Promise.resolve() };

  if (path !== undefined) protect([path], inputs, false);
  const annotations: Annotation[] = [];
  return {
    add: (annotation) => Promise.resolve(void annotations.push(annotation)),
    async finish() {
      if (annotations.length === 0) return;
      if (path === undefined) await print(await text(annotations));
      else writeWhole(path, await text(annotations));
    },
  };
}

function formatOf(path: string): string | undefined {
  return Object.entries(FORMATS).find(
    ([, { extension }]) => extension.toLowerCase() === extname(path).toLowerCase(),
  )?.[0];
}

function parseFormat(name: string): keyof typeof FORMATS {
  if (Object.hasOwn(FORMATS, name.toLowerCase())) return name.toLowerCase() as keyof typeof FORMATS;
  throw new ConfigError(`There is no format "${name}". There are: ${Object.keys(FORMATS).join(', ')}.`);
}

/** A data set keeps each reference beside its audio, under the very name that a result would get. */
function protect(targets: readonly string[], inputs: readonly string[], namedHere: boolean): void {
  const existing = new Map(targets.map((target) => [fileIdentity(target), target]));
  existing.delete(undefined);
  if (existing.size === 0) return;
  const precious =
    inputs.map((input) => existing.get(fileIdentity(input))).find(Boolean) ?? [...existing.values()].find(holdsAudio);
  if (precious)
    throw new ConfigError(`${precious} is an input or a recording, and will not be overwritten. Choose another -o.`);
  const siblings = namedHere
    ? inputs.map((input) => input.slice(0, input.length - extname(input).length) + extname(targets[0]))
    : [];
  const reference = siblings.map((sibling) => existing.get(fileIdentity(sibling))).find(Boolean);
  if (reference)
    throw new ConfigError(
      `${reference} lies beside its audio, so it may be a reference, and will not be overwritten. Remove it, or choose another -o.`,
    );
}
