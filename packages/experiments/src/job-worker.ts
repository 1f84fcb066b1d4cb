import { openStore, type CacheOptions, type Store } from './cache/store.js';
import { sketch, type Sketch, type SketchTask } from './report/sketch.js';
import { runJob, type Job, type Outcome } from './runs/job.js';

/** What a thread of the runner can be asked. */
export type Task = ({ readonly job: Job; readonly threads: number } | { readonly sketch: SketchTask }) & {
  readonly cache: Required<CacheOptions> | false;
};

let store: Store | undefined;

export default function runTask(task: Task): Promise<Outcome[] | Sketch> {
  store ??= openStore(task.cache);
  return 'job' in task ? runJob(task.job, store, { threads: task.threads }) : sketch(task.sketch, store);
}
