import { messageOf } from '@diarist/core';
import { writeWhole } from '@diarist/io';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { digest } from './digest.js';

/** Where a cache is, and how large it may grow. */
export interface CacheOptions {
  /** By default DIARIST_CACHE, or `diarist` in the user's cache folder. */
  readonly folder?: string;
  /** By default 2,048. */
  readonly mebibytes?: number;
}

/** Values by key, on disk. It may forget any of them at any time, and several processes may share it. */
export interface Store {
  /** Undefined if the entry is missing or damaged. */
  get(key: string): unknown;
  set(key: string, value: unknown): void;
  /** Removes the entries that were used longest ago, down to the size allowed. */
  prune(): void;
}

/** The only files that are ever removed: entries, and the drafts that a killed writer left. */
const OURS = /^([\da-f]{64}|\.[\da-f]{50}\..*\.part)$/;
const CHECKSUM = 64;

/** The options with their defaults. `false` is no cache. */
export function resolveCache(options: CacheOptions | false = {}): Required<CacheOptions> | false {
  if (!options) return false;
  const { folder, mebibytes = 2048 } = options;
  const { DIARIST_CACHE, XDG_CACHE_HOME } = process.env;
  const standard = DIARIST_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'diarist');
  return { folder: resolve(folder ?? standard), mebibytes };
}

/** Opens a cache, or for `false` one that keeps nothing. A cache that cannot be written to costs time, and one warning. */
export function openStore(options: CacheOptions | false | undefined, warn?: (message: string) => void): Store {
  const cache = resolveCache(options);
  if (!cache) return { get: () => undefined, set: () => undefined, prune: () => undefined };
  const [folder, limit] = [join(cache.folder, 'entries'), cache.mebibytes * 2 ** 20];
  let [written, warned] = [0, false];

  const store: Store = {
    get(key) {
      try {
        const bytes = readFileSync(join(folder, key));
        const body = bytes.subarray(CHECKSUM);
        if (bytes.toString('latin1', 0, CHECKSUM) !== digest([key, digest(body)])) return undefined;
        utimesSync(join(folder, key), new Date(), new Date());
        return deserialize(body) as unknown;
      } catch {
        return undefined;
      }
    },
    set(key, value) {
      try {
        const body = serialize(value);
        if (body.length > limit / 2) return;
        // Features and embeddings say much about the speakers.
        if (written === 0) mkdirSync(folder, { recursive: true, mode: 0o700 });
        writeWhole(join(folder, key), Buffer.concat([Buffer.from(digest([key, digest(body)])), body]));
        if ((written += body.length) > limit / 16) store.prune();
      } catch (error) {
        if (!warned) warn?.(`The cache could not be written to, so work may be done again. ${messageOf(error)}`);
        warned = true;
      }
    },
    prune() {
      written = 0;
      try {
        const entries = readdirSync(folder).flatMap((name) => {
          const stats = OURS.test(name) ? statSync(join(folder, name), { throwIfNoEntry: false }) : undefined;
          return stats ? [{ name, size: stats.size, used: stats.mtimeMs }] : [];
        });
        let total = 0;
        for (const { name, size } of entries.sort((a, b) => b.used - a.used))
          if ((total += size) > limit) rmSync(join(folder, name), { force: true });
      } catch {
        // There is no cache yet, or it is not ours to change.
      }
    },
  };
  return store;
}
