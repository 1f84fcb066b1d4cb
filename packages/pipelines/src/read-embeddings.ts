import { readArk, readNpy } from '@diarist/clustering';
import { byTime, concatenate, groupBy, InputError, row, type Segment, type Tensor } from '@diarist/core';
import { fileError, isFolder, normalizeId, parseKaldiTable, parseSegment, readLimited, readText } from '@diarist/io';
import { existsSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** A file of embeddings or a folder of them, and any file of their times. */
export interface EmbeddingFiles {
  readonly path: string;
  readonly segments?: string;
}

type Row = Segment & { readonly id: string; readonly vector: Float32Array };

/** Node reads under 2 GiB at once. */
const MOST_MEBIBYTES = 2000;

/** The files that may hold the times of a file's embeddings, in the order in which they are tried. */
export function segmentsBeside(path: string): string[] {
  const stem = path.replace(/\.\w+$/, '');
  return [`${stem}.segments`, `${stem}.seg`, join(dirname(path), 'segments')];
}

/** One file may hold a corpus, and is then read once. */
let latest: { readonly key: string; readonly rows: ReadonlyMap<string, readonly Row[]> } | undefined;

/** One recording's embeddings and their times, in order of time. */
export function readEmbeddings(files: EmbeddingFiles, id: string): { vectors: Tensor; times: Segment[] } {
  const names = [`${id}.npy`, `${id}.ark`, join(id, 'representation.npy')];
  const path = isFolder(files.path) ? names.map((name) => join(files.path, name)).find(existsSync) : files.path;
  if (path === undefined) throw new InputError(`${files.path} has none of ${names.join(', ')}.`);
  const segments = files.segments ?? segmentsBeside(path).find(existsSync);
  if (segments === undefined)
    throw new InputError(
      `${path} needs its times in ${segmentsBeside(path).join(', or ')}, or in the option "segments".`,
    );

  const stamps = [path, segments].map((file) => [file, statSync(file, { throwIfNoEntry: false })?.ctimeMs]);
  const key = JSON.stringify([stamps, path === files.path || id]);
  if (latest?.key !== key)
    latest = { key, rows: groupBy(readRows(path, segments, path === files.path ? undefined : id), (one) => one.id) };
  const rows = latest.rows.get(id)?.toSorted(byTime) ?? [];
  if (rows.length === 0) throw new InputError(`${segments} has nothing for the recording "${id}".`);
  const width = rows[0].vector.length;
  if (!rows.every(({ vector }) => width > 0 && vector.length === width && vector.every(Number.isFinite)))
    throw new InputError(`${path}: the embeddings of "${id}" differ in length, or hold something other than numbers.`);
  const data = concatenate(
    Float32Array,
    rows.map(({ vector }) => vector),
  );
  return { vectors: { data, shape: [rows.length, width] }, times: rows.map(({ start, end }) => ({ start, end })) };
}

/** An ark's vectors are matched to the segments by their keys, and the rows of an `.npy` by their order. */
function readRows(path: string, segments: string, only?: string): Row[] {
  const lines = parseKaldiTable(readText(segments), segments, (key, rest) => {
    const [id, start = '', end = ''] = rest.split(/\s+/);
    return { key, id: normalizeId(id), ...parseSegment(start, end) };
  }).filter(({ id }) => id === (only ?? id));
  try {
    const bytes = readLimited(path, MOST_MEBIBYTES);
    if (bytes.toString('latin1', 0, 6) !== '\x93NUMPY') {
      const vectors = readArk(bytes);
      const lacking = lines.find(({ key }) => !vectors.has(key));
      if (lacking) throw new Error(`it has no vector for "${lacking.key}" of ${segments}.`);
      return lines.map((line) => ({ ...line, vector: vectors.get(line.key) as Float32Array }));
    }
    const matrix = readNpy(bytes);
    if (matrix?.shape.length !== 2) throw new Error('it must be a matrix of float32 or float64.');
    if (matrix.shape[0] !== lines.length)
      throw new Error(`it has ${matrix.shape[0]} rows, and ${segments} has ${lines.length} for it.`);
    return lines.map((line, i) => ({ ...line, vector: row(matrix, i) }));
  } catch (error) {
    throw fileError(path, error);
  }
}
