// Elementwise operators, sums and matrix products. Shapes broadcast as in NumPy.
import { expand, reshape, swap } from './arrange.js';
import { ANY, apply, constant, integers, sizeOf, type GradientRule, type Shape, type Value } from './value.js';

/** A value, or a number that stands for a constant. */
export type Operand = Value | number;

function broadcast(a: Shape, b: Shape): Shape {
  const [long, short] = a.length >= b.length ? [a, b] : [b, a];
  return long.map((length, axis) => {
    const other = short[axis - long.length + short.length] ?? 1;
    if (length === 1 || other === 1 || length === other) return length === 1 ? other : length;
    throw new RangeError(`The shapes [${String(a)}] and [${String(b)}] do not go together.`);
  });
}

/** Undoes broadcasting, for a gradient. */
function sumTo(x: Value, shape: Shape): Value {
  const extra = x.shape.length - shape.length;
  const axes = [...x.shape.keys()].filter((axis) => x.shape[axis] !== (shape[axis - extra] ?? 1));
  return reshape(axes.length > 0 ? sum(x, axes) : x, shape);
}

function binary(op: string, left: Operand, right: Operand, rule: (dy: Value, y: Value) => readonly Value[]): Value {
  const inputs = [left, right].map((operand) => (typeof operand === 'number' ? constant(operand) : operand));
  return apply(op, inputs, broadcast(inputs[0].shape, inputs[1].shape), {
    rule: (dy, y) => rule(dy, y).map((gradient, i) => sumTo(gradient, inputs[i].shape)),
  });
}

function unary(op: string, x: Value, rule?: GradientRule): Value {
  return apply(op, [x], x.shape, { rule });
}

/** `a + b`. */
export function add(a: Operand, b: Operand): Value {
  return binary('Add', a, b, (dy) => [dy, dy]);
}

/** `a - b`. */
export function sub(a: Operand, b: Operand): Value {
  return binary('Sub', a, b, (dy) => [dy, mul(dy, -1)]);
}

/** `a * b`, element by element. */
export function mul(a: Operand, b: Operand): Value {
  return binary('Mul', a, b, (dy) => [mul(dy, b), mul(dy, a)]);
}

/** `a / b`, element by element. */
export function div(a: Operand, b: Operand): Value {
  return binary('Div', a, b, (dy, y) => [div(dy, b), div(mul(dy, y), mul(b, -1))]);
}

/** The square root. */
export function sqrt(x: Value): Value {
  return unary('Sqrt', x, (dy, y) => [div(dy, mul(y, 2))]);
}

/** The logistic function. */
export function sigmoid(x: Value): Value {
  return unary('Sigmoid', x, (dy, y) => [mul(dy, mul(y, sub(1, y)))]);
}

/** The hyperbolic tangent. It has no gradient. */
export function tanh(x: Value): Value {
  return unary('Tanh', x);
}

/** The Gaussian error linear unit, exactly. It has no gradient. */
export function gelu(x: Value): Value {
  return mul(mul(x, add(unary('Erf', div(x, Math.SQRT2)), 1)), 0.5);
}

/** Negative elements set to zero. */
export function relu(x: Value): Value {
  // A hard sigmoid this steep is a step, and one vectorised pass where a comparison and a choice are two slow ones.
  const step = { attributes: { alpha: { float: 1e30 }, beta: { float: 0 } } };
  return unary('Relu', x, (dy, y) => [mul(dy, apply('HardSigmoid', [y], y.shape, step))]);
}

/** The softmax over the last axis. */
export function softmax(x: Value): Value {
  return unary('Softmax', x, (dy, y) => [mul(y, sub(dy, sum(mul(dy, y), [y.shape.length - 1])))]);
}

/** Sums over axes, which stay with length 1. */
export function sum(x: Value, axes: readonly number[]): Value {
  const shape = x.shape.map((length, axis) => (axes.includes(axis) ? 1 : length));
  return apply('ReduceSum', [x, integers(axes)], shape, { rule: (dy) => [expand(dy, x.shape)] });
}

/** The mean along an axis, which stays with length 1. */
export function mean(x: Value, axis: number): Value {
  return mul(sum(x, [axis]), 1 / x.shape[axis]);
}

/** Each vector along the last axis, scaled to length 1. */
export function unit(x: Value): Value {
  return div(x, sqrt(add(sum(mul(x, x), [x.shape.length - 1]), 1e-12)));
}

/** Matrix products over the last two axes. */
export function matmul(a: Value, b: Value): Value {
  const batch = broadcast(a.shape.slice(0, -2), b.shape.slice(0, -2));
  return apply('MatMul', [a, b], [...batch, a.shape.at(-2) ?? ANY, b.shape.at(-1) ?? ANY], {
    rule: (dy) => [sumTo(matmul(dy, swap(b)), a.shape), sumTo(matmul(swap(a), dy), b.shape)],
  });
}

/** `x weight^T + bias` along the last axis, with the weight as `[outputs, inputs]`. */
export function affine(x: Value, weight: Value, bias?: Value): Value {
  const [outputs, inputs] = weight.shape;
  const rows = reshape(x, [sizeOf(x.shape.slice(0, -1)), inputs]);
  const y = apply('Gemm', bias ? [rows, weight, bias] : [rows, weight], [rows.shape[0], outputs], {
    attributes: { transB: 1 },
    rule: (dy) => [
      matmul(dy, weight),
      apply('Gemm', [dy, rows], weight.shape, { attributes: { transA: 1 } }),
      sumTo(dy, [outputs]),
    ],
  });
  return reshape(y, x.shape.with(-1, outputs));
}
