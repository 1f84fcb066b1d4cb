import { ConfigError, InputError, messageOf, type Context } from '@diarist/core';
import * as fs from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { hashOf, linkedHash } from './check-hash.js';
import { describe, download, putInPlace } from './download.js';
import { cacheFolder, endpoint, offlineBy } from './hub-settings.js';
import { rootCause } from './request.js';

/** `hf://owner/name@revision/file#sha256=HASH`, with no part that could lead out of the cache. */
const HUB_FILE = /^hf:\/\/(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w.-]*))?((?:\/\w[\w.+-]*)+)(?:#sha256=([\da-f]{64}))?$/;

/** The path of a file from the hub, as `fetchWeights` describes it. */
export async function fetchFromHub(source: string, context: Context, way = 'as "path"'): Promise<string> {
  const [, repository, revision = 'main', file, pinned] = (HUB_FILE.exec(source) ?? []) as (string | undefined)[];
  if (!repository || !file) throw new ConfigError(`"${source}" is not of the form hf://owner/name@revision/file.`);
  const folder = join(cacheFolder(), `models--${repository.replace('/', '--')}`);
  const [reference, blobs] = [join(folder, 'refs', revision), join(folder, 'blobs')];
  const known = fs.existsSync(reference) ? fs.readFileSync(reference, 'utf8').trim() : revision;
  const cached = join(folder, 'snapshots', known, file);
  const isCached = fs.existsSync(cached);
  const right = isCached && (pinned ?? linkedHash(cached, blobs));
  if (isCached && (!right || hashOf(cached, right) === right)) return cached;

  try {
    const offline = offlineBy();
    if (offline) throw new InputError(`${offline} is set`);
    const { commit, hash, url } = await describe(`${endpoint()}/${repository}/resolve/${revision}${file}`, context);
    const pointer = join(folder, 'snapshots', commit, file);
    for (const path of [blobs, dirname(pointer), dirname(reference)]) fs.mkdirSync(path, { recursive: true });
    const blob = await download(url, blobs, pinned ?? hash, `downloading ${repository}`, context);
    await putInPlace(pointer, (draft) => {
      // Windows lets few users make symbolic links.
      if (process.platform === 'win32') fs.linkSync(blob, draft);
      else fs.symlinkSync(relative(dirname(pointer), blob), draft);
    });
    if (revision !== commit) await putInPlace(reference, (draft) => fs.promises.writeFile(draft, commit));
    if (isCached) context.warn(`${cached} did not have its hash, and was downloaded again.`);
    return pointer;
  } catch (error) {
    context.signal?.throwIfAborted();
    const damage = isCached ? `${cached} is damaged: it does not have its hash. ` : '';
    throw new InputError(
      `${damage}${source} could not be downloaded: ${messageOf(rootCause(error))}. Fetch it another way, and give its file ${way}.`,
    );
  }
}
