import { ConfigError } from '@diarist/core';
import { isFolder } from '@diarist/io';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

/** The models in `@diarist/models`. */
export const SHIPPED = ['events', 'events-whisper', 'sed'] as const;

/** The folder of a shipped model, by its name, or of any model, by its path. */
export function modelFolder(source: string, base = '.'): string {
  if (!SHIPPED.some((name) => name === source)) {
    if (isFolder(resolve(base, source))) return resolve(base, source);
    throw new ConfigError(`There is no model or folder "${source}". The shipped models are: ${SHIPPED.join(', ')}.`);
  }
  // The packages lie side by side in the workspace and in node_modules, and the command line's bundle is as deep.
  const folder = fileURLToPath(new URL(`../../models/${source}`, import.meta.url));
  if (isFolder(folder)) return folder;
  throw new ConfigError(
    `The model "${source}" is in a package of its own. Install it with: npm install @diarist/models`,
  );
}
