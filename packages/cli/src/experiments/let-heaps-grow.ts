import { setFlagsFromString } from 'node:v8';

/** A flag that changes makes Node compile its own modules without their cached code, so it waits until threads have started. */
const AFTER_MILLISECONDS = 1000;

/**
 * A job's thread has a small heap and makes many short-lived arrays, which V8 counts against that heap's limit. It then collects the
 * whole heap several times a second, and compiles again the code that this throws away. This has it always allow the largest growth
 * that it would choose by itself. The flag holds for the whole process, so the library cannot set it.
 */
export function letHeapsGrow(): void {
  setTimeout(setFlagsFromString, AFTER_MILLISECONDS, '--heap-growing-percent=300').unref();
}
