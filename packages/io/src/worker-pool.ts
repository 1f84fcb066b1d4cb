/** Worker threads that each run one module's default export. */
export interface WorkerPool<Task, Result> {
  /** Runs a task on a free thread. */
  run(task: Task): Promise<Result>;
  /** Ends the threads. Tasks that are still running fail. */
  destroy(): Promise<void>;
}

/** Starts threads on the module at a URL. By default each may hold two tasks, so that it need not wait for the next. */
export async function startPool<Task, Result>(
  url: string,
  workers: number,
  tasksEach = 2,
): Promise<WorkerPool<Task, Result>> {
  const { Piscina } = await import('piscina');
  return new Piscina<Task, Result>({
    filename: url,
    minThreads: workers,
    maxThreads: workers,
    concurrentTasksPerWorker: tasksEach,
    execArgv: [],
  });
}
