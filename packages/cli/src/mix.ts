import { mix } from '@diarist/experiments';
import { interruptible } from './interruptible.js';
import { print, progressDisplay, tell } from './terminal.js';

export function runMix(recipe: string, { set }: { set?: string[] }): Promise<void> {
  return interruptible(async (signal) => {
    for (const { folder, manifest } of await mix(recipe, {
      changes: set,
      signal,
      onProgress: progressDisplay(),
      onWarning: tell,
    })) {
      const { recordings, leftOut } = manifest;
      if (leftOut.length > 0)
        tell(`${folder} has ${recordings.length} recordings. Its manifest says why ${leftOut.length} are left out.`);
      await print(`${folder}\n`);
    }
  });
}
