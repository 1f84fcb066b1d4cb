import { specOf, type Audio, type Context, type Frames } from '@diarist/core';
import type { BuiltNetwork, NetworkInputs } from '@diarist/diarizer';
import { writeWhole } from '@diarist/io';
import { formatSafetensors, parseSafetensors } from '@diarist/nn';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shortDigest } from '../cache/digest.js';
import { stamp } from '../data/sample-store.js';
import { cacheFolder } from './corpus.js';
import type { Recipe } from './recipe.js';

/**
 * A network's inputs. If the recipe asks, a frozen encoder's frames are kept on disk, under its
 * options, the files that those name, and the window's samples.
 */
export function cachedInputs({ inputs, frozen }: BuiltNetwork, recipe: Recipe): NetworkInputs {
  if (!recipe.cacheFrozen) return inputs;
  const withStamps = (_: string, value: unknown) =>
    typeof value === 'string' && existsSync(value) ? JSON.stringify(stamp(value)) : value;
  const cached = frozen.map((name) => {
    const key = shortDigest([JSON.stringify(specOf(inputs[name]), withStamps), recipe.window]);
    const stage = async (window: Audio, context: Context): Promise<Frames> => {
      const hash = createHash('sha1');
      for await (const block of window.blocks()) hash.update(block);
      const path = join(cacheFolder(recipe), `frames-${key}`, `${hash.digest('hex')}.safetensors`);
      const kept = readFrames(path);
      if (kept) return kept;
      const frames = await context.call(inputs[name], window);
      writeWhole(path, formatSafetensors(new Map([['frames', frames]]), { start: frames.start, step: frames.step }));
      return frames;
    };
    return [name, stage] as const;
  });
  return { ...inputs, ...Object.fromEntries(cached) };
}

/** Undefined for an entry that is missing or damaged. */
function readFrames(path: string): Frames | undefined {
  try {
    const { weights, metadata } = parseSafetensors(readFileSync(path));
    const frames = weights.get('frames');
    return frames && { ...frames, start: Number(metadata.start), step: Number(metadata.step) };
  } catch {
    return undefined;
  }
}
