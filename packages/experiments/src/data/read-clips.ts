import { InputError } from '@diarist/core';
import { findAudio, isFolder } from '@diarist/io';
import { readRecords } from '@diarist/io/tables';
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve, sep } from 'node:path';

/** Where clips of single sounds are. */
export interface ClipSource {
  /** A folder with a folder for each class, a table with a row for each clip, or ESC-50's folder. */
  readonly path: string;
  /** The folder that a table's paths start from. By default its own. */
  readonly audio?: string;
  /** Only the rows that have one of these values in each of these columns. A folder's clips have the column `class`. */
  readonly where?: Readonly<Record<string, readonly string[]>>;
  /** The class of all these clips. */
  readonly label?: string;
}

/** A recording of one sound. */
export interface Clip {
  readonly path: string;
  readonly label: string;
  /** What it was cut from. Clips of one source are never split between training and validation. */
  readonly source: string;
}

/** The names that a table's columns may have. ESC-50's are among them. */
const COLUMNS = {
  path: ['path', 'filename', 'file'],
  label: ['class', 'category', 'label', 'event_label', 'speaker'],
  source: ['source', 'src_file', 'speaker'],
};

const plain = (text = '') => text.toLowerCase().replaceAll(' ', '');

/** The clips in a folder or a table. */
export function readClips(given: ClipSource): Clip[] {
  const { path, audio = dirname(path), where = {}, label } = given;
  const esc50 = join(path, 'meta', 'esc50.csv');
  if (existsSync(esc50)) return readClips({ audio: join(path, 'audio'), ...given, path: esc50 });
  const rows: Partial<Record<string, string>>[] = isFolder(path)
    ? findAudio([resolve(path)]).map((file) => ({ path: file, class: relative(path, dirname(file)).split(sep)[0] }))
    : readRecords(path, COLUMNS.path);
  const unknown = Object.keys(where).find((column) => rows.length > 0 && !(plain(column) in rows[0]));
  if (unknown) throw new InputError(`${path} has no column "${unknown}". It has: ${Object.keys(rows[0]).join(', ')}.`);
  const clips = rows
    .filter((row) =>
      Object.entries(where).every(([column, values]) =>
        values.some((value) => plain(value) === plain(row[plain(column)])),
      ),
    )
    .map((row) => {
      const [file, own, source] = Object.values(COLUMNS).map((names) => names.map((name) => row[name]).find(Boolean));
      if (!file) throw new InputError(`${path}: a row has no ${COLUMNS.path.join(' or ')}.`);
      const name = label ?? own;
      if (!name)
        throw new InputError(`${path}: ${file} has no class. Put it in a folder for its class, or give a "label".`);
      return { path: resolve(audio, file), label: name, source: source ?? relative(audio, resolve(audio, file)) };
    });
  if (clips.length === 0)
    throw new InputError(
      `${path}: ${rows.length > 0 ? `no clip meets ${JSON.stringify(where)}` : 'it lists no clips'}.`,
    );
  return clips;
}
