import { groupBy, InputError, type Annotation } from '@diarist/core';
import type { Note } from '@diarist/metrics';
import type { Found, Recording } from '../runs/gather.js';

/** What a pipeline warned of, and where it failed, among the recordings that are `kept`. */
export function notesOnRuns(
  name: string,
  kept: number[],
  outcomes: readonly Found[],
  recordings: readonly Recording[],
): Note[] {
  const remarks = kept.flatMap((r) => {
    const { error, warnings = [] } = outcomes[r];
    const messages =
      error === undefined
        ? warnings.map((text) => `warned (${text})`)
        : [`failed, which counts as all missed (${error})`];
    return messages.map((text) => ({ id: recordings[r].id, message: `${name} ${text.replace(/\.\)$/, ')')}` }));
  });
  return [...groupBy(remarks, ({ message }) => message)].map(([message, own]) => ({
    message,
    ids: own.map(({ id }) => id),
  }));
}

/** Where another tool's output and the data set differ in their recordings. */
export function notesOnLabels(
  name: string,
  given: ReadonlyMap<string, unknown>,
  references: readonly Annotation[],
): Note[] {
  const ids = new Set(references.map(({ id }) => id));
  const missing = [...ids].filter((id) => !given.has(id));
  if (missing.length === ids.size) {
    const [theirs, ours] = [[...given.keys()], missing].map((some) => some.slice(0, 3).join(', '));
    throw new InputError(
      `${name} and the data set have no recording id in common. It has ${theirs}; the data set has ${ours}.`,
    );
  }
  return [
    { message: `${name} has nothing, which counts as all missed`, ids: missing },
    { message: `${name} has recordings that are not scored here`, ids: [...given.keys()].filter((id) => !ids.has(id)) },
  ].filter((note) => note.ids.length > 0);
}
