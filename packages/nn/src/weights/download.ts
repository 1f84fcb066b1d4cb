// @huggingface/hub's own download needs an API that mirrors of the hub lack, logs to standard output, and checks no hash.
import { InputError, type Context } from '@diarist/core';
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { pipeline } from 'node:stream/promises';

const COMMIT = /^[\da-f]{40}$/;

/** The commit and the hash of a file on the hub. */
export async function describe(url: string, { signal }: Context) {
  let response = await fetch(url, { method: 'HEAD', redirect: 'manual', signal });
  // A repository that has moved is followed. A redirect to the file's storage is not, since only the hub knows the commit.
  const moved = response.headers.get('location');
  if (moved?.startsWith('/') && !response.headers.has('x-repo-commit'))
    response = await fetch(new URL(moved, url), { method: 'HEAD', redirect: 'manual', signal });
  if (response.status >= 400) throw new InputError(`the server answered ${response.status}`);
  const commit = response.headers.get('x-repo-commit') ?? '';
  const [hash] =
    /[\da-f]{40,64}/.exec(response.headers.get('x-linked-etag') ?? response.headers.get('etag') ?? '') ?? [];
  if (!hash || !COMMIT.test(commit)) throw new InputError('the server did not answer as a model hub does');
  return { commit, hash };
}

/** Fetches a file, whole and undamaged or not at all. */
export async function download(url: string, path: string, hash: string, task: string, context: Context): Promise<void> {
  const { ok, status, headers, body } = await fetch(url, { signal: context.signal });
  if (!ok || !body) throw new InputError(`the server answered ${status}`);
  const size = Number(headers.get('content-length'));
  const sha256 = createHash('sha256');
  async function* watch() {
    let length = 0;
    for await (const chunk of body as unknown as AsyncIterable<Uint8Array>) {
      sha256.update(chunk);
      length += chunk.length;
      await context.progress(task, size ? Math.min(1, length / size) : undefined);
      yield chunk;
    }
    // A large file is named by its SHA-256.
    if (hash.length === 64 && sha256.digest('hex') !== hash) throw new InputError('it arrived damaged');
  }
  await putInPlace(path, (draft) => pipeline(watch, fs.createWriteStream(draft)));
}

/** Makes a file under a name of its own and then renames it, so that others see it whole or not at all. */
export async function putInPlace(path: string, make: (draft: string) => void | Promise<void>): Promise<void> {
  const draft = `${path}.${randomUUID()}.incomplete`;
  try {
    await make(draft);
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
