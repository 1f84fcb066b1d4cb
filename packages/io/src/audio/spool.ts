import { createWriteStream } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';

/**
 * Copies a stream, such as standard input, to a private temporary file, so that it can be read again and by range.
 * The file is removed when `use` has finished with it.
 */
export async function withSpooled<T>(
  stream: AsyncIterable<Uint8Array>,
  use: (path: string) => Promise<T>,
  signal?: AbortSignal,
): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'diarist-'));
  try {
    const path = join(folder, 'audio');
    await pipeline(stream, createWriteStream(path), { signal });
    return await use(path);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
