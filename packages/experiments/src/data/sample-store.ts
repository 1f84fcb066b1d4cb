import { sampleRange, type Audio, type Context } from '@diarist/core';
import { SAMPLE_RATE } from '@diarist/diarizer';
import { fileError, openAudio, readText, writeWhole } from '@diarist/io';
import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';

/** Recordings, decoded once into one file of floats, which every thread can read any part of. It is plain data. */
export interface SampleStore {
  readonly path: string;
  /** Where each recording starts, in samples, and then where the last one ends. */
  readonly starts: readonly number[];
}

const BLOCK = 1 << 16;

/** A hash of some data. */
export function digest(data: unknown): string {
  return createHash('sha256').update(JSON.stringify(data)).digest('hex').slice(0, 24);
}

/** What tells that a file has not changed. */
export function stamp(path: string): unknown {
  try {
    const { size, mtimeMs } = fs.statSync(path);
    return [path, size, mtimeMs];
  } catch (error) {
    throw fileError(path, error);
  }
}

/** Decodes audio files into a folder, unless the very same files are there already. */
export async function storeSamples(files: readonly string[], folder: string, context: Context): Promise<SampleStore> {
  const name = join(folder, `samples-${digest(files.map(stamp))}`);
  const [path, index, draft] = [`${name}.f32`, `${name}.json`, `${name}.${process.pid}.part`];
  if (fs.existsSync(index) && fs.existsSync(path)) {
    const starts = JSON.parse(readText(index)) as number[];
    if (fs.statSync(path).size === 4 * starts[files.length]) return { path, starts };
  }
  fs.mkdirSync(folder, { recursive: true });
  const starts = [0];
  const descriptor = fs.openSync(draft, 'w');
  try {
    let length = 0;
    for (const [i, file] of files.entries()) {
      for await (const block of (await openAudio(file, { sampleRate: SAMPLE_RATE })).blocks()) {
        fs.writeFileSync(descriptor, block);
        length += block.length;
      }
      starts.push(length);
      await context.progress('decoding', i / files.length);
    }
    fs.renameSync(draft, path);
  } finally {
    fs.closeSync(descriptor);
    fs.rmSync(draft, { force: true });
  }
  writeWhole(index, JSON.stringify(starts));
  return { path, starts };
}

/** The number of samples in one of a store's recordings. */
export function storedLength({ starts }: SampleStore, index: number): number {
  return starts[index + 1] - starts[index];
}

/** The recordings in a store. */
export function storedAudio({ path, starts }: SampleStore): Audio[] {
  // A reader borrows this while it lasts, and makes another only if it is already out.
  let spare: Float32Array | undefined;
  return starts.slice(1).map((end, i) => ({
    id: String(i),
    sampleRate: SAMPLE_RATE,
    duration: (end - starts[i]) / SAMPLE_RATE,
    *blocks(range) {
      const [from, to] = sampleRange(range, SAMPLE_RATE).map((offset) => Math.min(end, starts[i] + offset));
      const descriptor = fs.openSync(path, 'r');
      const buffer = spare ?? new Float32Array(BLOCK);
      spare = undefined;
      try {
        for (let at = from; at < to; at += BLOCK) {
          const block = buffer.subarray(0, Math.min(BLOCK, to - at));
          fs.readSync(descriptor, block, 0, block.byteLength, 4 * at);
          yield block;
        }
      } finally {
        spare = buffer;
        fs.closeSync(descriptor);
      }
    },
  }));
}
