import type { Tensor } from '@diarist/core';
import { ancestry, apply, constant, type Value } from '../graph/value.js';
import type { Weights } from './write-onnx.js';

/** Seven bits, since processors without VNNI saturate when they add two products of eight. */
const LEVELS = 63;

/** The same graph with its linear layers in 8-bit integers: weights by the column, and inputs anew on each run. */
export function quantize(output: Value, weights: Weights): Value {
  const changed = new Map<Value, Value>();
  for (const value of ancestry([output])) {
    const inputs = value.inputs.map((part) => changed.get(part) ?? part);
    const matrix = value.op === 'Gemm' ? weights.get(inputs[1].name ?? '') : undefined;
    const more = { domain: 'com.microsoft' };
    const integer =
      matrix &&
      apply('DynamicQuantizeMatMul', [inputs[0], ...toIntegers(matrix), ...inputs.slice(2)], value.shape, more);
    changed.set(value, integer ?? { ...value, inputs });
  }
  return changed.get(output) ?? output;
}

/** A matrix `[outputs, inputs]` as transposed integers, their scales and their zero points. */
function toIntegers({ data, shape: [outputs, inputs] }: Tensor): Value[] {
  const integers = new Int8Array(data.length);
  const scales = new Float32Array(outputs).map((_, o) => {
    const row = data.subarray(o * inputs, (o + 1) * inputs);
    const scale = row.reduce((most, x) => Math.max(most, Math.abs(x)), 1e-30) / LEVELS;
    for (let i = 0; i < inputs; i++) integers[i * outputs + o] = Math.round(row[i] / scale);
    return scale;
  });
  return [
    constant({ data: integers, shape: [inputs, outputs] }),
    constant({ data: scales, shape: [outputs] }),
    constant({ data: new Int8Array(outputs), shape: [outputs] }),
  ];
}
