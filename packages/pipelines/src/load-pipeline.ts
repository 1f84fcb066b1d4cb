import { ConfigError, messageOf } from '@diarist/core';
import { readText } from '@diarist/io';
import { dirname, resolve } from 'node:path';
import { configure, type Pipeline } from './configure.js';

type Tree = Record<string, unknown>;

/**
 * The pipeline that a name, a module, or a YAML or JSON file stands for. Each change is `path.to.option=value`, with the
 * value read as YAML; a name given to a slot puts that stage in it.
 */
export async function loadPipeline(source = 'binary-key', changes: readonly string[] = []): Promise<Pipeline> {
  const isFile = /\.(ya?ml|json)$/i.test(source);
  let config = isFile ? await parseYaml(readText(source), source) : source;
  for (const change of changes) {
    const [, path, text] = /^([\w-]+(?:\.[\w-]+)*)=(.+)$/s.exec(change) ?? [];
    if (!path) throw new ConfigError(`"${change}" is not of the form option=value or slot.option=value.`);
    const value = await parseYaml(text, change);
    // A module named in a change is found from here, wherever the file is.
    config = withValue(
      config,
      path.split('.'),
      typeof value === 'string' && /^\.\.?[\\/]/.test(value) ? resolve(value) : value,
    );
  }
  return configure(config as Tree, isFile ? dirname(source) : '.');
}

function withValue(config: unknown, [key, ...rest]: readonly string[], value: unknown): Tree {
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
