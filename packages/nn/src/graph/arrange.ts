// Operators that move elements and change none.
import { ANY, apply, integers, outputOf, type Shape, type Value } from './value.js';

/** The same elements in another shape. */
export function reshape(x: Value, shape: Shape): Value {
  if (String(shape) === String(x.shape)) return x;
  if (x.op === 'Reshape' && !x.sources) return reshape(x.inputs[0], shape);
  return apply('Reshape', [x, integers(shape)], shape, { rule: (dy) => [reshape(dy, x.shape)] });
}

/** Axis `i` of the result is axis `order[i]` of `x`. */
export function permute(x: Value, order: readonly number[]): Value {
  const shape = order.map((axis) => x.shape[axis]);
  const inverse = order.map((_, axis) => order.indexOf(axis));
  return apply('Transpose', [x], shape, { attributes: { perm: order }, rule: (dy) => [permute(dy, inverse)] });
}

/** Swaps the last two axes. onnxruntime folds it into a matrix product that follows. */
export function swap(x: Value): Value {
  const axes = [...x.shape.keys()];
  return permute(x, [...axes.slice(0, -2), ...axes.slice(-2).reverse()]);
}

/** The values side by side along an axis. */
export function concat(parts: readonly Value[], axis: number): Value {
  const lengths = parts.map(({ shape }) => shape[axis]);
  const total = lengths.includes(ANY) ? ANY : lengths.reduce((a, b) => a + b);
  return apply('Concat', parts, parts[0].shape.with(axis, total), {
    attributes: { axis },
    rule: (dy) => split(dy, axis, lengths),
  });
}

/** Cuts a value into parts of the given lengths. It has no gradient. */
export function split(x: Value, axis: number, lengths: readonly number[]): Value[] {
  const shapes = lengths.map((length) => x.shape.with(axis, length));
  const parts = apply('Split', [x, integers(lengths)], shapes[0], { attributes: { axis }, outputs: lengths.length });
  return shapes.map((shape, index) => outputOf(parts, index, shape));
}

/** `count` positions along an axis, `step` apart from `first` on. It has a gradient if `step` is 1. */
export function slice(x: Value, axis: number, first: number, count: number, step = 1): Value {
  const bounds = [first, first + (count - 1) * step + 1, axis, step].map((bound) => integers([bound]));
  const along = (length: number) => x.shape.map((_, i) => (i === axis ? length : 0));
  const rule = (dy: Value) => [pad(dy, along(first), along(x.shape[axis] - first - count))];
  return apply('Slice', [x, ...bounds], x.shape.with(axis, count), { rule: step === 1 ? rule : undefined });
}

/** From `[batch, time, width]`, each whole run of `taps` frames side by side. A linear layer over it is a TDNN layer. */
export function unfold(x: Value, { taps, dilation = 1, stride = 1 }: Taps): Value {
  const count = countRuns(x.shape[1], { taps, dilation, stride });
  return concat(
    Array.from({ length: taps }, (_, tap) => slice(x, 1, tap * dilation, count, stride)),
    2,
  );
}

/** How many whole runs of taps there are in so many frames. */
export function countRuns(frames: number, { taps, dilation = 1, stride = 1 }: Taps): number {
  return Math.floor((frames - 1 - (taps - 1) * dilation) / stride) + 1;
}

/** Which frames {@link unfold} takes. */
export interface Taps {
  readonly taps: number;
  /** Frames from one tap to the next. */
  readonly dilation?: number;
  /** Frames from one run to the next. */
  readonly stride?: number;
}

/** The given positions along an axis, by default the first. It has no gradient. */
export function gather(x: Value, indices: readonly number[], axis = 0): Value {
  return apply(
    'Gather',
    [x, integers(indices)],
    x.shape.with(axis, indices.length),
    axis ? { attributes: { axis } } : {},
  );
}

/** Zeros before and after each axis. A negative number cuts instead. It has no gradient. */
export function pad(x: Value, before: readonly number[], after: readonly number[]): Value {
  if (![...before, ...after].some(Boolean)) return x;
  const shape = x.shape.map((length, axis) => length + before[axis] + after[axis]);
  return apply('Pad', [x, integers([...before, ...after])], shape);
}

/** Repeats axes of length 1 to fill a shape. It has no gradient. */
export function expand(x: Value, shape: Shape): Value {
  return apply('Expand', [x, integers(shape)], shape);
}

/** The same value, which gradients do not pass through. */
export function detach(x: Value): Value {
  return apply('Identity', [x], x.shape, { rule: () => [] });
}
