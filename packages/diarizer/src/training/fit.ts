import { DiaristError } from '@diarist/core';
import {
  createOptimizer,
  rateAt,
  type OptimizerOptions,
  type OptimizerState,
  type Parameter,
  type Schedule,
} from '@diarist/nn';

/** What one step's batch gave. */
export interface BatchResult {
  readonly loss: number;
  /** Laid out as the weights. */
  readonly gradient: Float32Array;
}

/** A run of training, or what is left of one. */
export interface Fitting extends Schedule, OptimizerOptions {
  readonly parameters: readonly Parameter[];
  /** It is changed in place. */
  readonly state: OptimizerState;
  /** The steps that `state` has behind it. */
  readonly done: number;
  readonly steps: number;
  readonly threads: number;
  /** Works through a step's batch at the present weights. For a run to be repeatable, the step alone decides the batch. */
  readonly batch: (step: number) => Promise<BatchResult>;
}

/** The training loop. It yields after each step, when the state may be validated or saved. */
export async function* fit(fitting: Fitting): AsyncGenerator<{ step: number; loss: number }> {
  const { parameters, state, done, steps, threads, batch } = fitting;
  const descend = await createOptimizer(parameters, state, fitting, { threads });
  for (let step = done + 1; step <= steps; step++) {
    const { loss, gradient } = await batch(step);
    const length = await descend(gradient, rateAt(fitting, step, steps), step);
    if (!Number.isFinite(loss + length)) throw new DiaristError(`Training diverged at step ${step}. Lower the rate.`);
    yield { step, loss };
  }
}
