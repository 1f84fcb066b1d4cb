import { InputError } from '@diarist/core';
import { checkFormat, fileError, readText } from '@diarist/io';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import * as z from 'zod';

/** What a manifest calls itself, and the version that is written. */
export const MANIFEST_FORMAT = { format: 'diarist-mix', version: 1 } as const;

const segment = z.object({ start: z.number(), end: z.number() });
const schema = z.object({
  format: z.literal(MANIFEST_FORMAT.format),
  version: z.literal(MANIFEST_FORMAT.version),
  seed: z.number(),
  recordings: z.array(
    z.object({
      id: z.string(),
      class: z.string(),
      label: z.string(),
      added: z.array(z.object({ clip: z.string(), start: z.number(), gain: z.number(), segments: z.array(segment) })),
    }),
  ),
  leftOut: z.array(z.object({ id: z.string(), reason: z.string() })),
});

/** What went where in a mixed set. `docs/stored-files.md` describes its fields. */
export type Manifest = z.output<typeof schema>;

/** Where the manifest of the set in a folder is. */
export const manifestPath = (folder: string) => `${resolve(folder)}.manifest.json`;

/** The manifest of a set that `diarist mix` made. */
export function readManifest(folder: string): Manifest {
  const path = manifestPath(folder);
  if (!existsSync(path))
    throw new InputError(`${folder} has no manifest beside it, so it is not a set from "diarist mix".`);
  const text = readText(path);
  try {
    const given: unknown = JSON.parse(text);
    checkFormat(given, MANIFEST_FORMAT, 'a manifest that "diarist mix" wrote');
    const { data } = schema.safeParse(given);
    if (data) return data;
    throw new InputError('it is damaged.');
  } catch (error) {
    throw fileError(path, error);
  }
}
