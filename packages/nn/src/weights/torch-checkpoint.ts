import { InputError, type Tensor } from '@diarist/core';
import { unzipSync } from 'fflate';
import * as z from 'zod';
import { sizeOf } from '../graph/value.js';
import { asFloats, type WeightFile } from './safetensors.js';
import { Named, PERSISTENT, unpickle } from './unpickle.js';

const named = (name: string) => z.instanceof(Named).refine((found) => found.name === name).transform(({ args }) => args); // prettier-ignore
const sizes = z.array(z.int().min(0)).max(8);
const storage = named(PERSISTENT).pipe(z.tuple([z.unknown(), z.instanceof(Named), z.string()], z.unknown()).readonly());
const tensor = named('torch._utils._rebuild_tensor_v2').pipe(
  z.tuple([storage, z.int().min(0), sizes, sizes], z.unknown()).readonly(),
);

/**
 * The 32-bit float tensors in a file from `torch.save`: a state dictionary, or one under `model` or `state_dict`.
 * The metadata is the dictionary under `cfg`. No code from the file is run.
 */
export function parseTorchCheckpoint(bytes: Uint8Array): WeightFile<Readonly<Record<string, unknown>>> {
  // PyTorch compresses nothing, so an entry that would grow is not from it.
  const files = unzipSync(bytes, { filter: ({ compression }) => compression === 0 });
  const pickle = Object.keys(files).find((name) => name.endsWith('/data.pkl'));
  if (!pickle) throw new InputError('it is a ZIP archive, and not one that torch.save wrote.');
  const asMap = (value: unknown) => (value instanceof Map ? (value as Map<string, unknown>) : undefined);
  const root = asMap(unpickle(files[pickle]));
  const state = asMap(root?.get('model')) ?? asMap(root?.get('state_dict')) ?? root ?? [];

  const weights = new Map<string, Tensor>();
  for (const [name, value] of state) {
    const isParameter = value instanceof Named && value.name === 'torch._utils._rebuild_parameter';
    const parsed = tensor.safeParse(isParameter ? value.args[0] : value).data;
    if (!parsed) continue;
    const [[, type, key], offset, shape, strides] = parsed;
    if (/Half|BFloat|Double/.test(type.name)) throw new InputError(`"${name}" is a ${type.name}. Save it as float32.`);
    if (type.name !== 'torch.FloatStorage') continue;
    const stored = (files[pickle.replace(/\.pkl$/, `/${key}`)] as Uint8Array | undefined) ?? new Uint8Array();
    const data = asFloats(stored).subarray(offset, offset + sizeOf(shape));
    if (data.length !== sizeOf(shape)) throw new InputError(`the file is damaged at "${name}".`);
    if (shape.some((length, axis) => length > 1 && strides[axis] !== sizeOf(shape.slice(axis + 1))))
      throw new InputError(`"${name}" is not contiguous. Call contiguous() on it, and save it again.`);
    weights.set(name, { data, shape });
  }
  const settings = [...(asMap(root?.get('cfg')) ?? [])].filter(([key]) => typeof key === 'string');
  return { weights, metadata: Object.fromEntries(settings) };
}
