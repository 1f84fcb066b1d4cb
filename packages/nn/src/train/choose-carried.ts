import { ancestry, sizeOf, type Value } from '../graph/value.js';

/** What an element of an operator's output costs, in the time of a matrix product's multiply-adds. */
const COSTS: readonly (readonly [number, string])[] = [
  [0, 'Reshape output'],
  [12, 'Add Sub Mul Div Sqrt Relu Sigmoid Identity Slice Concat Pad Gather Expand'],
  [36, 'Transpose Softmax LayerNormalization BatchNormalization'],
];

/** onnxruntime-node copies each output into new memory. This is what that costs an element. */
const COPY_COST = 60;

function costOf({ op, inputs, shape }: Value): number {
  if (op === 'Conv') return sizeOf(shape) * sizeOf(inputs[1].shape.slice(1));
  if (op === 'Gemm' || op === 'MatMul') return sizeOf(shape) * (inputs[0].shape.at(-1) ?? 0);
  if (op === 'ReduceSum' || op === 'AveragePool') return 12 * sizeOf(inputs[0].shape);
  return sizeOf(shape) * (COSTS.find(([, names]) => names.split(' ').includes(op))?.[0] ?? Infinity);
}

/** Of the values on the way to `outputs` that `results` need, those that cost less to carry over than to work out again. */
export function chooseCarried(outputs: readonly Value[], results: readonly Value[]): Value[] {
  const order = ancestry(outputs);
  const forwards = new Set(order);
  const isForward = (value: Value) => forwards.has(value.op === 'output' ? value.inputs[0] : value);
  // A reshaped output would be copied twice.
  const unshaped = (value: Value): Value => (value.op === 'Reshape' ? unshaped(value.inputs[0]) : value);
  const place = (value: Value) => order.indexOf(value.op === 'output' ? value.inputs[0] : value);
  const needed = ancestry(results, isForward).filter(isForward).map(unshaped);

  const known = new Set(order.filter(({ inputs }) => inputs.length === 0));
  const carried: Value[] = [];
  for (const value of needed.sort((a, b) => place(a) - place(b))) {
    const missing = ancestry([value], (part) => known.has(part)).filter((part) => !known.has(part));
    // An operator that is carried does not run again, so neither are its other outputs there.
    const isLost = missing.some(({ op, inputs }) => op === 'output' && carried.includes(inputs[0]));
    const isCheap =
      !isLost && missing.reduce((cost, part) => cost + costOf(part), 0) <= COPY_COST * sizeOf(value.shape);
    if (!isCheap) carried.push(value);
    for (const part of isCheap ? missing : [value]) known.add(part);
  }
  return carried;
}
