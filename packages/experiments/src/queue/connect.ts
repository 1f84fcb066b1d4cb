import { ConfigError, InputError, messageOf } from '@diarist/core';

/** The BullMQ queue that jobs go through. */
export const QUEUE = 'diarist';

/**
 * A connection to Redis. It must answer now; after that it is waited for however long it is away. Messages leave out the URL's
 * password.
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
  } catch {
    redis.disconnect();
    throw new InputError(`Redis at ${host} cannot be used: ${state.cause}.`);
  }
  return redis;
}
