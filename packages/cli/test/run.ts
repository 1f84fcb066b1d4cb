import { spawnSync, type SpawnSyncOptions } from 'node:child_process';
import { fileURLToPath } from 'node:url';

export const bin = fileURLToPath(new URL('../bin/diarist.js', import.meta.url));
export const sample = (extension: string) =>
  fileURLToPath(new URL(`../sample/conversation.${extension}`, import.meta.url));

/** Runs the built command. */
export function diarist(args: readonly string[], options: SpawnSyncOptions = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [bin, ...args], {
    maxBuffer: 1e8,
    ...options,
    encoding: 'utf8',
  });
  return { status, stdout, stderr };
}
