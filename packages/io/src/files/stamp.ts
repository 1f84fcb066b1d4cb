// Label formats have no place to say that nobody has edited a file. So the last digits of its time of change hold a checksum of
// it, which saving it from any program loses. A copy or a coarse file system loses it too, and that only protects the file.
import { readFileSync, statSync, utimesSync } from 'node:fs';

/** What a file holds: turns that a pipeline has found, or another file's, which may be a person's work. */
export type Origin = 'found' | 'converted';

/** Microseconds. Node sets a time to within one on Windows. */
const TICK = 4;
/** A prime number of ticks. They move a file's time back by under 0.1 s, which leaves it newer than the command's inputs. */
const TICKS = 24_989;

function checksum(bytes: Uint8Array, origin: Origin): number {
  let sum = origin === 'found' ? 1 : 2;
  for (let i = 0; i < bytes.length; i++) sum = (257 * sum + bytes[i]) % TICKS;
  return sum;
}

const ticksOf = (path: string) => Number(statSync(path, { bigint: true }).mtimeNs / BigInt(1000 * TICK));

/** Marks a file that has just been written with these contents. */
export function stamp(path: string, contents: string | Uint8Array, origin: Origin): void {
  try {
    const now = ticksOf(path);
    const marked = now - ((now - checksum(Buffer.from(contents), origin)) % TICKS);
    utimesSync(path, Date.now() / 1000, ((marked + 0.5) * TICK) / 1e6);
  } catch {
    // Without its mark, the file counts as edited.
  }
}

/** Whether a file is as it was when it was marked with one of some origins. */
export function isStamped(path: string, origins: readonly Origin[]): boolean {
  const bytes = readFileSync(path);
  return origins.some((origin) => ticksOf(path) % TICKS === checksum(bytes, origin));
}
