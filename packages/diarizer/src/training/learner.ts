import { timelinesByLabel, zeros, type Audio, type Context, type LabelledSegment, type Tensor } from '@diarist/core';
import { freeTensors, prepareBackpropagation, type Pass, type SessionOptions, type Tensors } from '@diarist/nn';
import { placeInBatch } from '../networks/batch-inputs.js';
import type { BuiltNetwork, Network, Target } from '../networks/network.js';

/** A window of audio, and what sounds in it, in the window's own time. */
export interface Example {
  readonly audio: Audio;
  readonly segments: readonly LabelledSegment[];
}

/** A network's inputs for some examples, and what it should give for each. */
export interface Batch {
  readonly inputs: Tensors;
  readonly targets: readonly Target[];
}

/** Trains a network. */
export interface Learner {
  /** Works out the features of `size` examples. It is done with each before it asks for the next. */
  prepare(examples: AsyncIterable<Example> | Iterable<Example>, size: number): Promise<Batch>;
  /** Works out the loss of a batch and its gradient. The batch is used up. */
  learn(batch: Batch, pass: Omit<Pass, 'inputs' | 'lossOf'>): Promise<number>;
}

/** Prepares a network that was built for training. `classes` names every label that an example may have. */
export async function createLearner(
  network: BuiltNetwork,
  classes: readonly string[],
  context: Context,
  options?: SessionOptions,
): Promise<Learner> {
  const backpropagate = await prepareBackpropagation(network.scope, network.outputs, options);
  const indices = new Map(classes.map((label, index) => [label, index]));
  return {
    async prepare(examples, size) {
      const inputs: Record<string, Tensor> = {};
      const targets: Target[] = [];
      for await (const { audio, segments } of examples) {
        const place = targets.length;
        // Not through the context, whose copy would last until V8 collected the whole heap.
        for (const [name, stage] of Object.entries(network.inputs))
          inputs[name] = placeInBatch(await stage(audio, context), place, place > 0 ? inputs[name] : size);
        targets.push(toTarget(segments, network, indices));
      }
      return { inputs, targets };
    },
    async learn({ inputs, targets }, pass) {
      const loss = await backpropagate({ ...pass, inputs, lossOf: (outputs) => network.loss(outputs, targets) });
      freeTensors(Object.values(inputs));
      return loss;
    },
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
