import { InputError } from '@diarist/core';
import { readFileSync, statSync } from 'node:fs';
import { decodeText } from './decode-text.js';
import { fileError } from './file-error.js';

const STDIN = 0;
const MOST_MEBIBYTES = 500;
const tooLarge = (mebibytes: number) => `it is over the limit of ${mebibytes} MiB.`;

/** A file's bytes, unless it has over so many MiB. The path `-` is standard input. */
export function readLimited(path: string, mebibytes: number): Buffer {
  if (path !== '-' && statSync(path).size > mebibytes * 2 ** 20) throw new InputError(tooLarge(mebibytes));
  return readFileSync(path === '-' ? STDIN : path);
}

/** A file's text: UTF-8, or UTF-16 if a byte order mark says so. The path `-` is standard input. */
export function readText(path: string, decode = decodeText): string {
  try {
    return decode(readLimited(path, MOST_MEBIBYTES));
  } catch (error) {
    throw fileError(path, error);
  }
}

/** The same for a file whose name ends in `.gz`. */
export async function readGzippedText(path: string, decode = decodeText): Promise<string> {
  const { gunzipSync } = await import('node:zlib');
  try {
    return decode(gunzipSync(readLimited(path, MOST_MEBIBYTES), { maxOutputLength: MOST_MEBIBYTES * 2 ** 20 }));
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    if (code === 'ERR_BUFFER_TOO_LARGE') throw new InputError(`${path}: unpacked, ${tooLarge(MOST_MEBIBYTES)}`);
    throw fileError(path, code.startsWith('Z_') ? `it is not a whole gzip file: ${message}.` : error);
  }
}
