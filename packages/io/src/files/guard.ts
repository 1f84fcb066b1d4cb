import { ConfigError } from '@diarist/core';
import { accessSync, constants, existsSync, mkdtempSync, realpathSync, rmdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { readBytes } from '../audio/file-bytes.js';
import { fileError } from './file-error.js';
import { stamp, type Origin } from './stamp.js';
import { fileIdentity, writeWhole } from './write-file.js';

/**
 * Why a file that exists must stay, as words that follow its name; or nothing, if it is an earlier result. It is asked before
 * the work, and again with the new `contents` when they are to be written.
 */
export type Objection = (
  path: string,
  contents?: string | Uint8Array,
) => string | undefined | Promise<string | undefined>;

/** What a command must not lose. */
export interface GuardOptions {
  readonly objection: Objection;
  /** The files that it reads. They are never replaced. */
  readonly inputs?: readonly string[];
  /** Replaces any other file. */
  readonly force?: boolean;
  /** What label files hold. They are marked with that, so that a later run can tell that nobody has edited them. */
  readonly origin?: Origin;
}

/** Writes one of the files that were checked, whole or not at all. */
export type GuardedWrite = (path: string, contents: string | Uint8Array) => Promise<void>;

const ANY_WRITE_BIT = 0o222;
const HEAD_BYTES = 4096;

/**
 * Checks the files that a command will write, before its work, and gives the function to write them with. A file that exists is
 * replaced only if it is an earlier result and not read-only.
 */
export async function guardOutputs(paths: readonly string[], options: GuardOptions): Promise<GuardedWrite> {
  const { objection, inputs = [], force, origin } = options;
  let read: Set<string | undefined> | undefined;
  const check = async (path: string, contents?: string | Uint8Array) => {
    const identity = fileIdentity(path);
    if (identity === undefined) return;
    read ??= new Set(inputs.map(fileIdentity));
    if (read.has(identity)) throw new ConfigError(`${path} is an input, and will not be overwritten.`);
    if (force) return;
    const reason = isReadOnly(path) ? 'is read-only' : await objection(path, contents);
    if (reason)
      throw new ConfigError(`${path} ${reason}, and will not be overwritten. Write elsewhere, or give --force.`);
  };
  for (const path of paths) await check(path);
  checkWritable(paths);
  return async (path, contents) => {
    await check(path, contents);
    writeWhole(path, contents);
    if (origin && fileIdentity(path) !== undefined) stamp(path, contents, origin);
  };
}

/** The objection for a kind of file that says what it is in its first bytes. `what` names the kind. */
export function unlessItBegins(signature: RegExp, what: string): Objection {
  return (path) => {
    const head = readBytes(path, 0, HEAD_BYTES).toString('latin1');
    return head === '' || signature.test(head) ? undefined : `is not ${what} that diarist wrote`;
  };
}

/** Refuses files that could not be made. Only a trial tells, since mounts, quotas and access lists have their say too. */
export function checkWritable(paths: readonly string[]): void {
  const tried = new Set<string>();
  for (const path of paths) {
    try {
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isDirectory()) throw Object.assign(new Error(), { code: 'EISDIR' });
      if (stats && !stats.isFile()) continue;
      let folder = dirname(realPath(path));
      while (!existsSync(folder) && folder !== dirname(folder)) folder = dirname(folder);
      if (!tried.has(folder)) rmdirSync(mkdtempSync(join(folder, '.diarist-')));
      tried.add(folder);
    } catch (error) {
      throw new ConfigError(fileError(`${path} cannot be written`, error).message, { cause: error });
    }
  }
}

/** Where a path leads once its links are followed, though its last parts may not exist yet. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  const whole = resolve(path);
  return dirname(whole) === whole ? whole : join(realPath(dirname(whole)), basename(whole));
}

/** Whether a path is a folder or lies below it, whatever links are on the way. */
export function liesIn(path: string, folder: string): boolean {
  return join(realPath(path), sep).startsWith(join(realPath(folder), sep));
}

/** The mode counts too, since root may write to anything. */
function isReadOnly(path: string): boolean {
  try {
    accessSync(path, constants.R_OK | constants.W_OK);
    return (statSync(path).mode & ANY_WRITE_BIT) === 0;
  } catch {
    return true;
  }
}
