import { locatePlugin } from '@diarist/pipelines';
import { readFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';

/** Whatever stands between two quotation marks on a line. Both marks may serve again, so no apostrophe can hide a string. */
const QUOTED = /(?<=['"`])[^'"`\n]{1,260}(?=['"`])/g;
const IMPORTED = /\b(?:from|import|require)\s*\(?\s*$/;

/**
 * The files behind a module: itself, every file that it names in a string, such as an import or its weights, and so on from
 * those. A package that it imports from `node_modules` is stood for by its manifest, which holds its version.
 */
export function moduleFiles(entry: string): string[] {
  const files = new Set([entry]);
  for (const file of files) {
    if (!/\.[cm]?[jt]s$/.test(file)) continue;
    const source = readFileSync(file, 'utf8');
    for (const { 0: text, index } of source.matchAll(QUOTED)) {
      const isImport = IMPORTED.test(source.slice(Math.max(0, index - 20), index - 1));
      if (!isImport && !/\.\w+$/.test(text)) continue;
      const found = isImport
        ? locatePlugin(text, dirname(file))
        : [dirname(file), '.'].map((from) => locateFile(text, from)).find(Boolean);
      if (found) files.add(isImport && !text.startsWith('.') ? (manifestOf(found) ?? found) : found);
    }
  }
  return [...files];
}

const locateFile = (path: string, from: string) => locatePlugin(/^[./]/.test(path) ? path : `./${path}`, from);

function manifestOf(file: string): string | undefined {
  for (let folder = dirname(file); folder.includes(`${sep}node_modules${sep}`); folder = dirname(folder))
    if (/[\\/]node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+$/.test(folder)) return join(folder, 'package.json');
  return undefined;
}
