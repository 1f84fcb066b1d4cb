import { ConfigError } from '@diarist/core';
import { buildKbm, loadPipeline, writeKbm } from '@diarist/pipelines';
import { interruptible } from './interruptible.js';
import { progressDisplay, tell } from './terminal.js';

export interface KbmFlags {
  readonly pipeline?: string;
  readonly set?: string[];
  readonly output: string;
}

export async function runKbm(inputs: string[], { pipeline: source, set, output }: KbmFlags): Promise<void> {
  // The extension also keeps a recording from being overwritten.
  if (!/\.kbm$/i.test(output)) throw new ConfigError(`The output must end in .kbm, and "${output}" does not.`);
  const pipeline = await loadPipeline(source, set);
  await interruptible(async (signal) => {
    const kbm = await buildKbm(inputs, { pipeline, signal, onProgress: progressDisplay() });
    writeKbm(output, kbm);
    tell(`Saved ${kbm.means.shape[0]} members. Use them with: --set kbm=saved-kbm --set kbm.path=${output}`);
  });
}
