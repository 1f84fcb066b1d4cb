import { constants } from 'node:os';
import { tell } from './terminal.js';

/** Runs work that Ctrl-C, or a request to terminate, stops cleanly. A second one stops it at once. */
export async function interruptible(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'] as const) {
    process.once(name, () => {
      process.exitCode = 128 + constants.signals[name];
      controller.abort();
    });
  }
  try {
    await work(controller.signal);
  } catch (error) {
    if (!controller.signal.aborted) throw error;
  }
  if (!controller.signal.aborted) return;
  tell('Stopped.');
  // Standard input may still be open.
  process.exit();
}
