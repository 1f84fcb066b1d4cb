import { groupBy, SAMPLE_RATE, sampleRange, type Audio, type Context, type Hertz, type Segment } from '@diarist/core';
import { fileError, readText, writeWhole } from '@diarist/io';
import { withAudio } from '@diarist/pipelines';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { shortDigest } from '../cache/digest.js';

/** Recordings, decoded once into one file of floats, which every thread can read any part of. It is plain data. */
export interface SampleStore {
  readonly path: string;
  readonly sampleRate: Hertz;
  /** Where each recording starts, in samples, and then where the last one ends. */
  readonly starts: readonly number[];
  /** The same for these very files as diarist 0.1.0 decoded them, if it did. A damaged file then had another length. */
  readonly formerStarts?: readonly number[];
}

const BLOCK = 1 << 16;

/** A file, or a range of one. */
export interface Excerpt {
  readonly path: string;
  readonly range?: Segment;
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

/** Decodes audio into a folder, unless the very same is there already. It is read at `slow` times the store's rate, and so plays that many times as slowly. Each file is decoded once, so its ranges must come in a row. */
export async function storeSamples(
  excerpts: readonly Excerpt[],
  folder: string,
  { sampleRate, slow }: Record<'sampleRate' | 'slow', number>,
  context: Context,
): Promise<SampleStore> {
  const stamps = excerpts.map(({ path, range }) => (range ? [stamp(path), range] : stamp(path)));
  const name = join(folder, `samples-${shortDigest([stamps, sampleRate * slow])}`);
  const [path, index, draft] = [`${name}.f32`, `${name}.json`, `${name}.${process.pid}.part`];
  const formerIndex = join(folder, `samples-${shortDigest(stamps)}.json`);
  const store = {
    path,
    sampleRate,
    formerStarts: sampleRate * slow === SAMPLE_RATE ? readStarts(formerIndex) : undefined,
  };
  const known = fs.existsSync(path) ? readStarts(index) : undefined;
  if (known && fs.statSync(path).size === 4 * known[excerpts.length]) return { ...store, starts: known };
  fs.mkdirSync(folder, { recursive: true });
  const starts = [0];
  const descriptor = fs.openSync(draft, 'w');
  try {
    let length = 0;
    for (const [file, own] of groupBy(excerpts, (excerpt) => excerpt.path)) {
      await withAudio(
        file,
        { sampleRate: sampleRate * slow, signal: context.signal, onWarning: context.warn.bind(context) },
        async (audio) => {
          if (own.length > 1) audio.keep?.();
          for (const { range } of own) {
            for await (const block of audio.blocks(range)) {
              fs.writeFileSync(descriptor, block);
              length += block.length;
            }
            await context.progress('decoding', starts.push(length) / (excerpts.length + 1));
          }
        },
      );
    }
    fs.renameSync(draft, path);
  } finally {
    fs.closeSync(descriptor);
    fs.rmSync(draft, { force: true });
  }
  writeWhole(index, JSON.stringify(starts));
  return { ...store, starts };
}

function readStarts(index: string): number[] | undefined {
  return fs.existsSync(index) ? (JSON.parse(readText(index)) as number[]) : undefined;
}

/** The number of samples in one of a store's recordings. */
export function storedLength({ starts }: SampleStore, index: number): number {
  return starts[index + 1] - starts[index];
}

/** The recordings in a store. */
export function storedAudio({ path, sampleRate, starts }: SampleStore): Audio[] {
  // A reader borrows this while it lasts, and makes another only if it is already out.
  let spare: Float32Array | undefined;
  return starts.slice(1).map((end, i) => ({
    id: String(i),
    sampleRate,
    duration: (end - starts[i]) / sampleRate,
    *blocks(range) {
      const [from, to] = sampleRange(range, sampleRate).map((offset) => Math.min(end, starts[i] + offset));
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
