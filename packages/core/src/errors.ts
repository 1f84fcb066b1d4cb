/** A failure that a user can act on. Its message says what, where and what to do, and needs no stack trace. */
export class DiaristError extends Error {
  override name = 'DiaristError';
}

/** A file that is missing, damaged or not what it should be. */
export class InputError extends DiaristError {
  override name = 'InputError';
}

/** A wrong name, option or kind of stage. */
export class ConfigError extends DiaristError {
  override name = 'ConfigError';
}

/** The message of anything thrown. */
export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
