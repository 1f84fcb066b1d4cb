import type { Metafile, Plugin } from 'esbuild';
import { dirname, relative, resolve } from 'node:path';

/**
 * esbuild makes a chunk of each set of modules that the same entries and `import()`s reach, so twenty lazy modules cut what they
 * share with an entry into as many files. This has each of them reach all of the smallest entry that holds its importer, which
 * then stays in one piece. It is given the imports that a first build has found.
 */
export function fewChunks({ inputs }: Metafile, entries: readonly string[]): Plugin {
  const reach = (entry: string) => {
    const files = new Set([entry]);
    for (const file of files)
      for (const { path, kind, external } of inputs[file].imports)
        if (kind === 'import-statement' && !external) files.add(path);
    return { entry, files };
  };
  const smallestFirst = entries.map(reach).sort((a, b) => a.files.size - b.files.size);
  const quoted = (path: string) => JSON.stringify(resolve(path));
  const anchors = new Map<string, string>();
  for (const { entry, files } of smallestFirst)
    for (const file of files)
      for (const { path, kind, external } of inputs[file].imports)
        if (kind === 'dynamic-import' && !external && !anchors.has(resolve(path))) anchors.set(resolve(path), entry);
  return {
    name: 'few-chunks',
    setup(bundler) {
      bundler.onResolve({ filter: /^\./ }, ({ path, importer, kind }) => {
        const file = resolve(dirname(importer), path.replace(/js$/, 'ts'));
        return kind === 'dynamic-import' && anchors.has(file)
          ? { path: relative('.', file), namespace: 'lazy' }
          : undefined;
      });
      bundler.onResolve({ filter: /./, namespace: 'lazy' }, ({ path }) => ({ path }));
      bundler.onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => ({
        contents: `export {} from ${quoted(anchors.get(resolve(path)) ?? path)}; export * from ${quoted(path)};`,
      }));
    },
  };
}
