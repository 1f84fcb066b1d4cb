import { fileError, findFiles, isFolder } from '@diarist/io';
import { createHash } from 'node:crypto';
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { relative } from 'node:path';
import { digest } from './digest.js';
import type { Store } from './store.js';

/** Up to this many bytes, reading a file costs less than remembering its hash. */
const SMALL = 1n << 21n;
/** A file that changed within this many milliseconds may change again without a new time stamp. */
const SETTLED = 2000;

/** The SHA-256 of a file, or of all that a folder holds. A large file is read again only once it has been touched. */
export async function hashFile(path: string, store: Store): Promise<string> {
  if (isFolder(path)) {
    const hashes = [];
    for (const file of findFiles([path], () => true, 'files'))
      hashes.push([relative(path, file), await hashFile(file, store)]);
    return digest(hashes);
  }
  try {
    const stats = statSync(path, { bigint: true });
    if (!stats.isFile()) throw new TypeError('it is not a regular file.');
    if (stats.size < SMALL) return digest(readFileSync(path));
    const key = digest(['file', path, ...[stats.dev, stats.ino, stats.size, stats.mtimeNs, stats.ctimeNs].map(String)]);
    const known = store.get(key);
    if (typeof known === 'string') return known;
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(path, { highWaterMark: 1 << 20 })) hash.update(chunk as Buffer);
    const found = hash.digest('hex');
    if (Date.now() - Number(stats.ctimeMs) > SETTLED) store.set(key, found);
    return found;
  } catch (error) {
    throw fileError(path, error);
  }
}
