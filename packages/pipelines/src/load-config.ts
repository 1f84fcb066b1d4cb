import { ConfigError, messageOf } from '@diarist/core';
import { readText } from '@diarist/io';
import { resolve } from 'node:path';

type Tree = Record<string, unknown>;

/** The library checks each key of a map against all the others. */
const MOST_KIBIBYTES = 128;
const DEEPEST = 40;

/**
 * The data in a YAML or JSON file, or given as it is, after some changes. Each is `path.to.option=value`, with the value
 * read as YAML.
 */
export async function loadConfig(
  source: { readonly file: string } | { readonly data: unknown },
  changes: readonly string[] = [],
): Promise<unknown> {
  let config = 'file' in source ? await parseYaml(readText(source.file), source.file) : source.data;
  for (const change of changes) {
    const [, path, text] = /^([\w-]+(?:\.[\w-]+)*)=(.+)$/s.exec(change) ?? [];
    if (!path) throw new ConfigError(`"${change}" is not of the form option=value or slot.option=value.`);
    if (path.split('.').length > DEEPEST) throw new ConfigError(`An option is nested more than ${DEEPEST} deep.`);
    const value = await parseYaml(text, change);
    config = withValue(config, path.split('.'), anchored(value, '.'));
  }
  return config;
}

/** A value for a configuration from elsewhere: if it begins with `./` or `../`, that starts from `base`. */
export function anchored(value: unknown, base: string): unknown {
  return typeof value === 'string' && /^\.\.?[\\/]/.test(value) ? resolve(base, value) : value;
}

/** The configuration with a value at a path of keys. A stage that was given by name keeps it under `use`. */
export function withValue(config: unknown, [key, ...rest]: readonly string[], value: unknown): Record<string, unknown> {
  const tree = (typeof config === 'string' ? { use: config } : (config ?? {})) as Tree;
  return {
    ...tree,
    [key]: rest.length > 0 ? withValue(Object.hasOwn(tree, key) ? tree[key] : {}, rest, value) : value,
  };
}

async function parseYaml(text: string, name: string): Promise<unknown> {
  if (text.length > MOST_KIBIBYTES * 1024) throw new ConfigError(`${name}: it is over ${MOST_KIBIBYTES} KiB.`);
  const { default: yaml } = await import('yaml');
  const tooDeep = `it is nested more than ${DEEPEST} deep, or contains itself`;
  const lineCounter = new yaml.LineCounter();
  try {
    // The library's own messages quote the text, once for each of what may be thousands of errors.
    const data: unknown = yaml.parse(text, { logLevel: 'error', prettyErrors: false, lineCounter });
    if (isDeeperThan(DEEPEST, data)) throw new RangeError(tooDeep);
    return data;
  } catch (error) {
    const { line, col } = lineCounter.linePos(error instanceof yaml.YAMLError ? error.pos[0] : 0);
    const cause = messageOf(error) + (error instanceof yaml.YAMLError ? ` at line ${line}, column ${col}` : '');
    throw new ConfigError(`${name}: ${cause.includes('call stack') ? tooDeep : cause}.`);
  }
}

function isDeeperThan(depth: number, data: unknown): boolean {
  if (typeof data !== 'object' || data === null) return false;
  return depth === 0 || Object.values(data).some((part) => isDeeperThan(depth - 1, part));
}
