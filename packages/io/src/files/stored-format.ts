import { InputError } from '@diarist/core';

/** What one of diarist's own files calls itself, and the version that is written. Every earlier one must still be read. */
export interface StoredFormat {
  readonly format?: string;
  readonly version: number;
}

/** Refuses a file's data unless it is of a format, in a version that is known. `what` says what the file should be. */
export function checkFormat(data: unknown, known: StoredFormat, what: string): void {
  const { format, version } = Object(data) as Record<string, unknown>;
  if ((known.format && format !== known.format) || !(Number(version) >= 1)) throw new InputError(`it is not ${what}.`);
  if (Number(version) > known.version)
    throw new InputError(`it has format version ${Number(version)}, from a later diarist. Upgrade diarist.`);
}
