import { InputError } from '@diarist/core';
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileError } from './file-error.js';

/** Whether a path leads to a folder. */
export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

/**
 * The paths, with each folder replaced by the wanted files in it and below it, sorted. Hidden files are left out.
 * A folder without any is an error that calls them `what`.
 */
export function findFiles(paths: readonly string[], wanted: (path: string) => boolean, what: string): string[] {
  const walk = (folder: string, above: readonly string[]): string[] => {
    const real = realpathSync(folder);
    if (above.includes(real)) return [];
    const entries = readdirSync(folder).filter((name) => !name.startsWith('.'));
    return entries
      .sort()
      .map((name) => join(folder, name))
      .flatMap((path) => (isFolder(path) ? walk(path, [...above, real]) : wanted(path) ? [path] : []));
  };
  return paths.flatMap((path) => {
    if (!isFolder(path)) return [path];
    try {
      const found = walk(path, []);
      if (found.length > 0) return found;
      throw new InputError(`the folder holds no ${what}.`);
    } catch (error) {
      throw fileError(path, error);
    }
  });
}
