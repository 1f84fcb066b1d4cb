import { InputError } from '@diarist/core';
import { readFileSync, statSync } from 'node:fs';
import { fileError } from './file-error.js';

const STDIN = 0;
const MOST_MEBIBYTES = 500;

/** A UTF-8 file's text, without its byte order mark. The path `-` is standard input. */
export function readText(path: string): string {
  try {
    if (path !== '-' && statSync(path).size > MOST_MEBIBYTES * 2 ** 20)
      throw new InputError(`it is over ${MOST_MEBIBYTES} MiB. Split it.`);
    return new TextDecoder('utf-8', { fatal: true }).decode(readFileSync(path === '-' ? STDIN : path));
  } catch (error) {
    throw fileError(path, error);
  }
}
