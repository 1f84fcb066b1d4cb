import { concatenate, type Audio, type Context, type Tensor } from '@diarist/core';
import type { Tensors } from '@diarist/nn';
import type { NetworkInputs } from './network.js';

/** A network's inputs for a batch of windows. */
export async function batchInputs(
  inputs: NetworkInputs,
  windows: readonly Audio[],
  context: Context,
): Promise<Tensors> {
  const batch: Record<string, Tensor> = {};
  for (const [name, stage] of Object.entries(inputs)) {
    const each: Tensor[] = [];
    for (const window of windows) each.push(await context.call(stage, window));
    const data = concatenate(Float32Array, each.map((frames) => frames.data)); // prettier-ignore
    batch[name] = { data, shape: [windows.length, ...each[0].shape] };
  }
  return batch;
}
