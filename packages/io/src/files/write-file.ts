import { existsSync, mkdirSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { fileError } from './file-error.js';

/** Writes a file whole or not at all, making its folder if need be. A device or a pipe is simply written to. */
export function writeWhole(path: string, contents: string | Uint8Array): void {
  let draft: string | undefined;
  try {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing && !existing.isFile()) {
      writeFileSync(path, contents);
      return;
    }
    const target = existing ? realpathSync(path) : path;
    if (!existsSync(dirname(target))) mkdirSync(dirname(target), { recursive: true });
    draft = join(
      dirname(target),
      `.${basename(target).slice(0, 50)}.${process.pid}-${Math.random().toString(36).slice(2)}.part`,
    );
    writeFileSync(draft, contents, { mode: existing?.mode });
    renameSync(draft, target);
  } catch (error) {
    if (draft) rmSync(draft, { force: true });
    throw fileError(path, error);
  }
}

/** What a path leads to, whatever links are on the way. Undefined if it is not a regular file. */
export function fileIdentity(path: string): string | undefined {
  const stats = existsSync(path) ? statSync(path, { bigint: true }) : undefined;
  return stats?.isFile() ? `${stats.dev}:${stats.ino}` : undefined;
}
