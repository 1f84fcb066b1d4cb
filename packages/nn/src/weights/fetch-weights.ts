import { ConfigError, InputError, messageOf, type Context } from '@diarist/core';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { describe, download, putInPlace } from './download.js';

/** `hf://owner/name@revision/file`, with no part that could lead out of the cache. */
const HUB_FILE = /^hf:\/\/(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?((?:\/\w[\w.+-]*)+)$/;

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
