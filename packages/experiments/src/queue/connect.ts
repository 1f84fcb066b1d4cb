import { ConfigError, InputError, messageOf } from '@diarist/core';
import type * as Bullmq from 'bullmq';
import { createRequire } from 'node:module';

/** The BullMQ queue that jobs go through. */
export const QUEUE = 'diarist';

/** BullMQ is CommonJS in many files, which `import()` would first search for their exports. */
export const loadBullmq = () => createRequire(import.meta.url)('bullmq') as typeof Bullmq;

/**
 * A connection to Redis. It must answer now; after that it is waited for however long it is away. Messages leave out the URL's
 * password. It comes as options for BullMQ.
 */
export async function connect(url: string, warn?: (message: string) => void) {
  if (!/^rediss?:\/\/./.test(url) || !URL.canParse(url))
    throw new ConfigError('A queue is given as redis://HOST:PORT, or rediss:// for TLS.');
  const { host } = new URL(url);
  const { Redis } = await import('ioredis');
  const state = { wasReady: false, isReady: false, cause: 'it does not answer' };
  const retryStrategy = () => (state.wasReady ? 250 : null);
  const redis = new Redis(url, {
    maxRetriesPerRequest: null,
    lazyConnect: true,
    enableReadyCheck: false,
    retryStrategy,
    connectTimeout: 5000,
    disconnectTimeout: 100,
  });
  redis.on('ready', () => (state.wasReady = state.isReady = true));
  redis.on('error', (error) => {
    if (state.isReady) warn?.(`Redis at ${host} is away. Waiting for it.`);
    [state.isReady, state.cause] = [false, messageOf(error) || String((error as NodeJS.ErrnoException).code)];
  });
  try {
    await redis.connect();
    await redis.ping();
    // Hosted services deny INFO, with the rest of @dangerous. It only tells the version, and when a restart has finished loading.
    redis.options.enableReadyCheck = await redis.info('server').then(Boolean, () => false);
  } catch (error) {
    redis.disconnect();
    throw unusable(url, isRefusal(error) ? error : state.cause);
  }
  return { connection: redis, skipVersionCheck: !redis.options.enableReadyCheck };
}

/** Whether Redis has answered that this user may not do something, which trying again cannot mend. */
export function isRefusal(error: unknown): boolean {
  return /NOPERM|NOAUTH|WRONGPASS|ACL failure|user executing the script|unknown command/.test(messageOf(error));
}

/** The error that ends a run or a worker, with its cause. */
export function unusable(url: string, cause: unknown): InputError {
  const words = messageOf(cause).replace(/( script: \w+, on @user_script.*|\.)$/, '');
  return new InputError(`Redis at ${new URL(url).host} cannot be used: ${words}.`);
}
