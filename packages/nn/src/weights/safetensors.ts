import { concatenate, InputError, type Tensor } from '@diarist/core';
import * as z from 'zod';
import { sizeOf } from '../graph/value.js';
import type { Weights } from '../onnx/write-onnx.js';

/** The tensors in a file, and what else it says of them. */
export interface WeightFile<Metadata> {
  readonly weights: Weights;
  readonly metadata: Metadata;
}

const count = z.int().min(0);
const entry = z.object({ dtype: z.string(), shape: z.array(count), data_offsets: z.tuple([count, count]) });
const header = z.object({ __metadata__: z.record(z.string(), z.string()).optional() }).catchall(entry);

/** The 32-bit float tensors of a safetensors file. They are views of its bytes where alignment allows. */
export function parseSafetensors(bytes: Uint8Array): WeightFile<Readonly<Partial<Record<string, string>>>> {
  let start: number, parsed: z.output<typeof header>;
  try {
    start = 8 + Number(new DataView(bytes.buffer, bytes.byteOffset, bytes.length).getBigUint64(0, true));
    parsed = header.parse(JSON.parse(new TextDecoder().decode(bytes.subarray(8, Math.min(start, 1e8)))));
  } catch {
    throw new InputError('it is not a safetensors file.');
  }
  const { __metadata__: metadata = {}, ...entries } = parsed;
  const weights = new Map<string, Tensor>();
  for (const [name, { dtype, shape, data_offsets: range }] of Object.entries(entries)) {
    if (/^B?F/.test(dtype) && dtype !== 'F32') throw new InputError(`"${name}" is ${dtype}. Save the weights as F32.`);
    if (dtype !== 'F32') continue;
    const own = bytes.subarray(start + range[0], start + range[1]);
    if (own.length !== 4 * sizeOf(shape)) throw new InputError(`the file is cut short, or damaged, at "${name}".`);
    weights.set(name, { data: asFloats(own), shape });
  }
  return { weights, metadata };
}

/** Bytes as floats, copied only if they are not aligned. */
export function asFloats(bytes: Uint8Array): Float32Array {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : Uint8Array.from(bytes);
  return new Float32Array(aligned.buffer, aligned.byteOffset, aligned.length >> 2);
}

/** The bytes of a safetensors file, which holds its metadata as text. */
export function formatSafetensors(
  weights: Weights,
  metadata: Readonly<Record<string, string | number>> = {},
): Uint8Array {
  let at = 0;
  const entries = [...weights].map(
    ([name, { data, shape }]) => [name, { dtype: 'F32', shape, data_offsets: [at, (at += data.byteLength)] }] as const,
  );
  const texts = Object.fromEntries(Object.entries(metadata).map(([name, value]) => [name, String(value)]));
  const text = new TextEncoder().encode(JSON.stringify({ __metadata__: texts, ...Object.fromEntries(entries) }));
  const spaces = new Uint8Array(-text.length & 7).fill(32);
  const length = new Uint8Array(BigUint64Array.of(BigInt(text.length + spaces.length)).buffer);
  const bodies = [...weights.values()].map(({ data }) => new Uint8Array(data.buffer, data.byteOffset, data.byteLength));
  return concatenate(Uint8Array, [length, text, spaces, ...bodies]);
}
