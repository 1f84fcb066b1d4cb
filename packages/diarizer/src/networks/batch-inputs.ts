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
  for (const [place, window] of windows.entries())
    await addToBatch(batch, { place, size: windows.length }, inputs, window, context);
  return batch;
}

/** Puts one window's inputs in their place in a batch of `size`. The first sets the shapes. */
export async function addToBatch(
  batch: Partial<Record<string, Tensor>>,
  { place, size }: Record<'place' | 'size', number>,
  inputs: NetworkInputs,
  window: Audio,
  context: Context,
): Promise<void> {
  for (const [name, stage] of Object.entries(inputs)) {
    const { data, shape } = await context.call(stage, window);
    const all = (batch[name] ??= { data: new Float32Array(size * data.length), shape: [size, ...shape] });
    if (size * data.length !== all.data.length)
      throw new InputError(
        `A network needs the same number of frames for each window, and got [${String(shape)}] after [${String(all.shape.slice(1))}].`,
      );
    all.data.set(data, place * data.length);
  }
}
