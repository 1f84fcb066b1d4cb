import { ConfigError } from '@diarist/core';
import { basename, resolve } from 'node:path';

/** The last part of each path, without its extension, unless two would then be alike. */
export function shortNames(paths: readonly string[]): readonly string[] {
  const names = paths.map((path) => basename(resolve(path)).replace(/\.(ya?ml|jsonl?|[cm]?js|rttm)$/i, ''));
  return names.map((name, i) => (names.indexOf(name) === names.lastIndexOf(name) ? name : paths[i]));
}

/** The items of a list or a map with their names. In a list, `pathOf` gives what to make a name from. */
export function withNames<T>(
  given: readonly T[] | Record<string, T>,
  pathOf: (item: T) => string,
  what: string,
): [string, T][] {
  if (!Array.isArray(given)) return Object.entries(given as Record<string, T>);
  const names = shortNames(given.map(pathOf));
  const twice = names.find((name, i) => names.indexOf(name) < i);
  if (twice !== undefined) throw new ConfigError(`Two ${what} would both be called "${twice}". Give them names.`);
  return (given as T[]).map((item, i) => [names[i], item]);
}
