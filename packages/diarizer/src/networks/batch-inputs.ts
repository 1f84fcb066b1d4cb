import { InputError, type Audio, type Context, type Tensor } from '@diarist/core';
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
    for (const [place, window] of windows.entries())
      batch[name] = placeInBatch(await context.call(stage, window), place, place > 0 ? batch[name] : windows.length);
  }
  return batch;
}

/** Copies one window's frames to their place in a batch, or in a new one for so many windows, and gives that batch. */
export function placeInBatch({ data, shape }: Tensor, place: number, into: Tensor | number): Tensor {
  const batch =
    typeof into === 'number' ? { data: new Float32Array(into * data.length), shape: [into, ...shape] } : into;
  const expected = String(batch.shape.slice(1));
  if (String(shape) !== expected)
    throw new InputError(`A network's features are [${expected}] for one window, and [${String(shape)}] for another.`);
  batch.data.set(data, place * data.length);
  return batch;
}
