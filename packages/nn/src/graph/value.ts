import type { Tensor } from '@diarist/core';

/** A length for each axis. In an exported network one of them is {@link ANY}. */
export type Shape = readonly number[];

/** The length of an axis that grows with the batch. */
export const ANY = -1;

/** An operator's attributes. A bare number is an integer. */
export type Attributes = Readonly<Record<string, number | string | readonly number[] | { readonly float: number }>>;

/** From the gradient of an operator's output, those of its inputs. An input that has none is left undefined. */
export type GradientRule = (gradient: Value, output: Value) => readonly (Value | undefined)[];

/** A tensor in a graph: an ONNX operator applied to other values, or a leaf. */
export interface Value {
  /** An ONNX operator; or `input`, `weight`, `constant`, or `output` for a later output of `inputs[0]`. */
  readonly op: string;
  readonly inputs: readonly Value[];
  readonly shape: Shape;
  readonly attributes?: Attributes;
  /** An operator set other than ONNX's own. */
  readonly domain?: string;
  /** How many outputs the operator has, if not one. */
  readonly outputs?: number;
  /** Which output this is. */
  readonly index?: number;
  /** Of an input or a weight. */
  readonly name?: string;
  /** Of a constant. */
  readonly data?: Float32Array | BigInt64Array | Int8Array;
  readonly rule?: GradientRule;
  /** What the rule gives the gradients of, if not of the inputs. */
  readonly sources?: readonly Value[];
}

/** Applies an ONNX operator of opset 17. Without a rule, no gradient may pass through it. */
export function apply(
  op: string,
  inputs: readonly Value[],
  shape: Shape,
  more: Pick<Value, 'attributes' | 'domain' | 'outputs' | 'rule'> = {},
): Value {
  return { op, inputs, shape, ...more };
}

/** A value with one gradient rule for all the operators that make it from `sources`, where that is less work than theirs. */
export function withRule(y: Value, sources: readonly Value[], rule: GradientRule): Value {
  return { ...y, sources, rule };
}

/** One of the outputs of an operator that has several. The operator itself stands for its first. */
export function outputOf(operator: Value, index: number, shape: Shape): Value {
  return index === 0 ? operator : { op: 'output', inputs: [operator], shape, index };
}

/** A value that is given on each run. */
export function input(name: string, shape: Shape): Value {
  return { op: 'input', inputs: [], shape, name };
}

/** A fixed tensor, or a single number. */
export function constant(tensor: number | Tensor | { data: Int8Array; shape: Shape }): Value {
  const { data, shape } = typeof tensor === 'number' ? { data: Float32Array.of(tensor), shape: [] } : tensor;
  return { op: 'constant', inputs: [], shape, data };
}

/** A list of integers, as operators take axes, sizes and indices. */
export function integers(list: readonly number[]): Value {
  return { op: 'constant', inputs: [], shape: [list.length], data: BigInt64Array.from(list, BigInt) };
}

/** The number of elements in a shape, or {@link ANY}. */
export function sizeOf(shape: Shape): number {
  return shape.includes(ANY) ? ANY : shape.reduce((size, length) => size * length, 1);
}

/** The values and all that they are made from, each after its inputs. The search does not go past an `isLeaf` value. */
export function ancestry(values: readonly Value[], isLeaf: (value: Value) => boolean = () => false): Value[] {
  const order: Value[] = [];
  const seen = new Set<Value>();
  // A stack of its own, since an unrolled recurrence is deeper than the call stack.
  const stack = values.map((value) => ({ value, expanded: false })).reverse();
  for (let top = stack.pop(); top; top = stack.pop()) {
    const { value, expanded } = top;
    if (expanded) order.push(value);
    if (seen.has(value)) continue;
    seen.add(value);
    stack.push({ value, expanded: true });
    if (!isLeaf(value)) for (const part of value.inputs.toReversed()) stack.push({ value: part, expanded: false });
  }
  return order;
}
