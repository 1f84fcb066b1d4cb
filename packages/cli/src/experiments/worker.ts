import { work } from '@diarist/experiments';
import { interruptible } from '../interruptible.js';
import { tell } from '../terminal.js';
import { workOptions, type WorkerFlags } from './flags.js';
import { letHeapsGrow } from './let-heaps-grow.js';

export function runWorker(flags: WorkerFlags): Promise<void> {
  letHeapsGrow();
  return interruptible((signal) =>
    work(flags.queue, {
      ...workOptions(flags, signal),
      signal,
      allow: flags.allow,
      onReady: () => {
        tell('Waiting for jobs. Ctrl-C stops.');
      },
      onJob: (id) => {
        tell(`Done with a job on ${id}.`);
      },
    }),
  );
}
