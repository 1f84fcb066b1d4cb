import { ConfigError, messageOf } from '@diarist/core';
import { readText } from '@diarist/io';
import { resolve } from 'node:path';

type Tree = Record<string, unknown>;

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
    const value = await parseYaml(text, change);
    // A path named in a change is found from here, wherever the file is.
    config = withValue(
      config,
      path.split('.'),
      typeof value === 'string' && /^\.\.?[\\/]/.test(value) ? resolve(value) : value,
    );
  }
  return config;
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
  const { default: yaml } = await import('yaml');
  try {
    return yaml.parse(text, { logLevel: 'error' });
  } catch (error) {
    throw new ConfigError(`${name}: ${messageOf(error).split(':\n')[0]}.`);
  }
}
