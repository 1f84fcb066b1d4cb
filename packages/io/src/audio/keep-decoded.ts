import { sampleRange, type Audio, type Segment } from '@diarist/core';
import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileError } from '../files/file-error.js';

const BLOCK_SAMPLES = 1 << 16;

/**
 * Lends out audio that has {@link Audio.keep}. Once a stage has called that, the next read decodes all of it into a
 * temporary file, which serves every read until `use` has finished.
 */
export async function withKept<T>(source: Audio, use: (audio: Audio) => Promise<T>): Promise<T> {
  let wanted = false;
  let file: number | undefined;
  let filled: Promise<number> | undefined;

  async function fill(): Promise<number> {
    const folder = mkdtempSync(join(tmpdir(), 'diarist-'));
    const own = (file = openSync(join(folder, 'samples'), 'w+'));
    // An open file needs no name, and so nothing is left behind however the process ends.
    rmSync(folder, { recursive: true, force: true });
    for await (const block of source.blocks()) {
      try {
        writeFileSync(own, block);
      } catch (error) {
        throw fileError(tmpdir(), error);
      }
    }
    return own;
  }

  async function* readKept(range?: Segment) {
    const kept = await (filled ??= fill());
    const [from, to] = sampleRange(range, source.sampleRate);
    const block = new Float32Array(Math.max(0, Math.min(BLOCK_SAMPLES, to - from)));
    // Once the file is closed its number may be another's.
    for (let at = from; at < to && file !== undefined;) {
      const count = readSync(kept, block, 0, 4 * Math.min(block.length, to - at), 4 * at) / 4;
      if (count === 0) return;
      at += count;
      yield block.subarray(0, count);
    }
  }

  try {
    return await use({
      id: source.id,
      sampleRate: source.sampleRate,
      get duration() {
        return source.duration;
      },
      keep: () => void (wanted = true),
      blocks: (range) => (wanted ? readKept(range) : source.blocks(range)),
    });
  } finally {
    await filled?.catch(() => undefined);
    if (file !== undefined) closeSync(file);
    file = undefined;
  }
}
