import { ConfigError, InputError, messageOf, type Context } from '@diarist/core';
import { createHash, randomUUID } from 'node:crypto';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { pipeline } from 'node:stream/promises';

/** `hf://owner/name@revision/file`, with no part that could lead out of the cache. */
const HUB_FILE = /^hf:\/\/(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?((?:\/\w[\w.+-]*)+)$/;
const COMMIT = /^[\da-f]{40}$/;

/** The cache that Hugging Face's own clients use. */
function cacheFolder(): string {
  const { HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME } = process.env;
  return HF_HUB_CACHE ?? join(HF_HOME ?? join(XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'huggingface'), 'hub');
}

/**
 * The path of a weights file. A local path is returned as it is. `hf://owner/name@revision/file` is downloaded into
 * the Hugging Face cache, once: after that the network is never asked again. If that fails, the error says in which
 * `way` to give the file.
 */
export async function fetchWeights(source: string, context: Context, way = 'as "path"'): Promise<string> {
  if (!source.startsWith('hf:')) return source;
  const [, repository, revision = 'main', file] = (HUB_FILE.exec(source) ?? []) as (string | undefined)[];
  if (!repository || !file) throw new ConfigError(`"${source}" is not of the form hf://owner/name@revision/file.`);
  const folder = join(cacheFolder(), `models--${repository.replace('/', '--')}`);
  const reference = join(folder, 'refs', revision);
  const known = fs.existsSync(reference) ? fs.readFileSync(reference, 'utf8').trim() : revision;
  if (fs.existsSync(join(folder, 'snapshots', known, file))) return join(folder, 'snapshots', known, file);

  const { HF_ENDPOINT = 'https://huggingface.co', HF_HUB_OFFLINE = '' } = process.env;
  try {
    if (/^(1|true|yes|on)$/i.test(HF_HUB_OFFLINE)) throw new InputError('HF_HUB_OFFLINE is set');
    const url = `${HF_ENDPOINT}/${repository}/resolve/${revision}${file}`;
    const { commit, hash } = await describe(url, context);
    const [blob, pointer] = [join(folder, 'blobs', hash), join(folder, 'snapshots', commit, file)];
    for (const path of [blob, pointer, reference]) fs.mkdirSync(dirname(path), { recursive: true });
    if (!fs.existsSync(blob)) await download(url, blob, hash, `downloading ${repository}`, context);
    await putInPlace(pointer, (draft) => {
      // Windows lets few users make symbolic links.
      if (process.platform === 'win32') fs.linkSync(blob, draft);
      else fs.symlinkSync(relative(dirname(pointer), blob), draft);
    });
    if (revision !== commit) await putInPlace(reference, (draft) => fs.promises.writeFile(draft, commit));
    return pointer;
  } catch (error) {
    context.signal?.throwIfAborted();
    const cause = messageOf((error as Error).cause ?? error);
    throw new InputError(
      `${source} could not be downloaded: ${cause}. Fetch it another way, and give its file ${way}.`,
    );
  }
}

async function describe(url: string, { signal }: Context) {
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

async function download(url: string, path: string, hash: string, task: string, context: Context): Promise<void> {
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
async function putInPlace(path: string, make: (draft: string) => void | Promise<void>): Promise<void> {
  const draft = `${path}.${randomUUID()}.incomplete`;
  try {
    await make(draft);
    fs.renameSync(draft, path);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
