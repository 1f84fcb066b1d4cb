import { timelinesByLabel, zeros, type Audio, type Context, type LabelledSegment } from '@diarist/core';
import { prepareBackpropagation, type Pass, type SessionOptions } from '@diarist/nn';
import { batchInputs } from '../networks/batch-inputs.js';
import type { BuiltNetwork, Network, Target } from '../networks/network.js';

/** A window of audio, and what sounds in it, in the window's own time. */
export interface Example {
  readonly audio: Audio;
  readonly segments: readonly LabelledSegment[];
}

/** Works out the loss of a batch and its gradient. */
export type Learner = (examples: readonly Example[], pass: Omit<Pass, 'inputs' | 'lossOf'>) => Promise<number>;

/** Prepares a network that was built for training. `classes` names every label that an example may have. */
export async function createLearner(
  network: BuiltNetwork,
  classes: readonly string[],
  context: Context,
  options?: SessionOptions,
): Promise<Learner> {
  const backpropagate = await prepareBackpropagation(network.scope, network.outputs, options);
  const indices = new Map(classes.map((label, index) => [label, index]));
  return async (examples, pass) => {
    const inputs = await batchInputs(network.inputs, examples.map(({ audio }) => audio), context); // prettier-ignore
    const targets = examples.map(({ segments }) => toTarget(segments, network, indices));
    return backpropagate({ ...pass, inputs, lossOf: (outputs) => network.loss(outputs, targets) });
  };
}

/** For each label, the share of each frame that it covers. */
export function toTarget(
  segments: readonly LabelledSegment[],
  { frames, step }: Pick<Network, 'frames' | 'step'>,
  indices: ReadonlyMap<string, number>,
): Target {
  const timelines = [...timelinesByLabel(segments)];
  const activity = zeros(timelines.length, frames);
  timelines.forEach(([, timeline], k) => {
    for (const segment of timeline) {
      const [start, end] = [Math.max(0, segment.start / step), Math.min(frames, segment.end / step)];
      for (let t = Math.floor(start); t < end; t++)
        activity.data[k * frames + t] += Math.min(end, t + 1) - Math.max(start, t);
    }
  });
  return { classes: timelines.map(([label]) => indices.get(label) ?? -1), activity };
}
