import { ConfigError, InputError, type Spec } from '@diarist/core';
import {
  formatLabels,
  formatText,
  guardOutputs,
  isFolder,
  LABEL_FORMATS,
  labelFormatOf,
  referenceHiddenBy,
  unlessEarlierLabels,
  WORD_FORMATS,
  type LabelFormat,
  type Transcript,
} from '@diarist/io';
import { existsSync } from 'node:fs';
import { dirname, extname, join } from 'node:path';
import { PAGE_EXTENSION, unlessEarlierPage } from './page-file.js';
import { print, tell } from './terminal.js';

const FORMATS = { ...LABEL_FORMATS, text: { extension: '.txt', many: true }, html: { extension: '.html', many: true } };
type Format = keyof typeof FORMATS;

/** Takes results as they come. */
export interface Destination<T> {
  readonly format: Format;
  add(annotation: T): Promise<void>;
  finish(): Promise<void>;
}

interface Request<T> {
  readonly output?: string;
  readonly format?: string;
  readonly force?: boolean;
  readonly ids: readonly string[];
  /** Whether the user gave a folder or several files. */
  readonly batch: boolean;
  /** The files that the run reads. */
  readonly inputs: readonly string[];
  /** Whether labels may be names, and not only `speaker1` and so on. */
  readonly givesNames?: boolean;
  /** Whether the turns were found by a pipeline, so that they must not pass for a reference. */
  readonly areResults?: boolean;
  /** Whether the audio can be heard only once. */
  readonly isLive?: boolean;
  readonly pipeline?: Spec;
  /** The transcripts whose words the results will have. Plain text is then the default format, and that of `.txt`. */
  readonly transcripts?: readonly Transcript[];
  /** Whether there are words to write without those. Otherwise `text` is no format. */
  readonly hasWords?: boolean;
  /** Makes a page that will lie in a folder. Without it, `html` is no format. */
  readonly page?: (annotations: readonly T[], folder: string | undefined) => Promise<string>;
}

/** Standard output, one file, or a folder with a file for each recording. Whatever cannot work is refused here. */
export async function openDestination<T extends Transcript = Transcript>(request: Request<T>): Promise<Destination<T>> {
  const { output, ids, inputs, force, givesNames, isLive, pipeline, page, transcripts } = request;
  const path = output === '-' ? undefined : output;
  const { format, toFolder } = chooseFormat(path, request);
  if (transcripts && !['text', 'html', ...WORD_FORMATS].includes(format))
    tell(`The format ${format} has no place for words, so only the turns are written.`);
  const text = (annotations: readonly T[]) =>
    page && format === 'html'
      ? page(annotations, toFolder ? path : path && dirname(path))
      : format === 'text'
        ? Promise.resolve(formatText(annotations))
        : formatLabels(annotations, format as LabelFormat, pipeline);
  const origin = request.areResults ? 'found' : 'converted';
  const objection =
    format === 'html' ? unlessEarlierPage : unlessEarlierLabels({ origin, isLive, givesNames, toFolder, transcripts });
  const guard = (paths: readonly string[]) => guardOutputs(paths, { inputs, force, objection, origin });
  const oneByOne = (add: Destination<T>['add']) => ({ format, add, finish: () => Promise.resolve() });

  if (toFolder) {
    const stray = ids.find((id) => /[\\/]/.test(id));
    if (stray !== undefined)
      throw new InputError(`The id "${stray}" cannot be a file's name. Write one file, or give --read recording=ID.`);
    const fileFor = (id: string) => join(path ?? '', id + FORMATS[format].extension);
    const hidden = force || !request.areResults ? undefined : await referenceHiddenBy(ids.map(fileFor));
    if (hidden !== undefined)
      throw new ConfigError(
        `${hidden} may be a reference, and RTTM beside it would be read in its place. Write elsewhere, or give --force.`,
      );
    const write = await guard(ids.map(fileFor));
    return oneByOne(async (annotation) => write(fileFor(annotation.id), await text([annotation])));
  }
  if (ids.length > 1 && !FORMATS[format].many)
    throw new ConfigError(`A file in ${format} format holds one recording. Give a folder with -o.`);
  if (path === undefined && format === 'rttm') return oneByOne(async (annotation) => print(await text([annotation])));

  const write = await guard(path === undefined ? [] : [path]);
  const annotations: T[] = [];
  return {
    format,
    add: (annotation) => Promise.resolve(void annotations.push(annotation)),
    async finish() {
      if (annotations.length === 0) return;
      await (path === undefined ? print(await text(annotations)) : write(path, await text(annotations)));
    },
  };
}

function chooseFormat<T>(path: string | undefined, request: Request<T>) {
  const { format: given, batch, page, transcripts, hasWords = transcripts !== undefined } = request;
  if (path === '') throw new ConfigError('-o needs a file or a folder, and was given an empty name.');
  const formats = [...Object.keys(LABEL_FORMATS), ...(hasWords ? ['text'] : []), ...(page ? ['html'] : [])] as Format[];
  const fallback: Format = transcripts ? 'text' : 'rttm';
  if (given === 'text' && !hasWords) throw new ConfigError('The format text is for words, and there is no transcript.');
  const asked = formats.find((name) => name === given?.toLowerCase());
  if (given !== undefined && !asked)
    throw new ConfigError(`There is no format "${given}". There are: ${formats.join(', ')}.`);
  if (path === undefined || isFolder(path) || /[\\/]$/.test(path))
    return { format: asked ?? fallback, toFolder: path !== undefined };

  const ofLabels = transcripts && labelFormatOf(path) === 'audacity' ? 'text' : labelFormatOf(path);
  const named: Format | undefined = page && PAGE_EXTENSION.test(path) ? 'html' : ofLabels;
  const toFolder = batch && !named && !existsSync(path);
  // In a folder such as `collar-0.25`, the number is no extension.
  if (!asked && !named && (toFolder ? /[a-z]/i : /./).test(extname(path))) {
    const known = [...new Set(formats.map((format) => FORMATS[format].extension))].join(', ');
    throw new ConfigError(
      `${path}: "${extname(path)}" names no format. Use one of ${known}; or give the format with -f; or end a folder with "/".`,
    );
  }
  return { format: asked ?? named ?? fallback, toFolder };
}
