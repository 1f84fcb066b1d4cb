import { zeros } from '@diarist/core';
import { add, matmul, mul, sigmoid, sub, sum, tanh } from './arithmetic.js';
import { concat, gather, pad, permute, reshape, slice, split, swap } from './arrange.js';
import { apply, constant, type Value } from './value.js';

/** A bidirectional GRU's weights as ONNX lays them out, with the gates in the order update, reset, new. */
export interface GruWeights {
  /** `[2, 3 hidden, inputs]`. */
  readonly input: Value;
  /** `[2, 3 hidden, hidden]`. */
  readonly recurrent: Value;
  /** `[2, 6 hidden]`: the input's biases, then the recurrent ones. */
  readonly bias: Value;
}

/** A bidirectional GRU with PyTorch's cell, from `[batch, time, inputs]` to `[batch, time, 2 hidden]`. */
export function gru(x: Value, weights: GruWeights): Value {
  const [batch, time] = x.shape;
  const hidden = weights.recurrent.shape[2];
  const byTime = permute(x, [1, 0, 2]);
  const y = apply('GRU', [byTime, weights.input, weights.recurrent, weights.bias], [time, 2, batch, hidden], {
    attributes: { direction: 'bidirectional', hidden_size: hidden, linear_before_reset: 1 },
    rule: (dy, output) => throughTime(dy, output, byTime, weights),
  });
  return reshape(permute(y, [2, 0, 1, 3]), [batch, time, 2 * hidden]);
}

/**
 * The gates of all steps are worked out again from the states, at once. Only the state's gradient then goes step by
 * step. Everything here is `[direction, step * batch, width]`, with the steps in the order in which they were taken.
 */
function throughTime(dy: Value, y: Value, x: Value, weights: GruWeights): Value[] {
  const [time, , batch, hidden] = y.shape;
  const steps = [...Array(time).keys()];
  const inOrder = (v: Value, forwards: (t: number) => number, backwards: (t: number) => number) =>
    reshape(gather(v, [...steps.map(forwards), ...steps.toReversed().map(backwards)]), [2, time * batch, v.shape[2]]);
  const rows = (v: Value) => reshape(v, [2 * time, batch, hidden]);
  const thirds = (v: Value) => split(v, 2, [hidden, hidden, hidden]);

  const inputs = inOrder(x, Number, Number);
  const padded = pad(rows(y), [2, 0, 0], [2, 0, 0]);
  const before = inOrder(padded, (t) => 2 * t, (t) => 2 * t + 5); // prettier-ignore
  const biases = split(reshape(weights.bias, [2, 1, 6 * hidden]), 2, [3 * hidden, 3 * hidden]);
  const fromInput = thirds(add(matmul(inputs, swap(weights.input)), biases[0]));
  const fromState = thirds(add(matmul(before, swap(weights.recurrent)), biases[1]));
  const [update, reset] = [0, 1].map((gate) => sigmoid(add(fromInput[gate], fromState[gate])));
  const fresh = tanh(add(fromInput[2], mul(reset, fromState[2])));

  // How much the new state moves with what goes into each gate.
  const taken = sub(1, update);
  const byFresh = mul(taken, sub(1, mul(fresh, fresh)));
  const byUpdate = mul(mul(sub(before, fresh), update), taken);
  const byState = mul(byFresh, reset);
  const byReset = mul(mul(byState, fromState[2]), sub(1, reset));

  const direct = inOrder(rows(dy), (t) => 2 * t, (t) => 2 * t + 1); // prettier-ignore
  const dState = carryBack(direct, concat([byUpdate, byReset, byState, update], 2), weights.recurrent, batch);
  const [dUpdate, dReset] = [mul(dState, byUpdate), mul(dState, byReset)];
  const dFromInput = concat([dUpdate, dReset, mul(dState, byFresh)], 2);
  const dFromState = concat([dUpdate, dReset, mul(dState, byState)], 2);

  const dInputs = reshape(matmul(dFromInput, weights.input), x.shape.with(0, 2 * time));
  const mirrored = steps.map((t) => 2 * time - 1 - t);
  return [
    add(slice(dInputs, 0, 0, time), gather(dInputs, mirrored)),
    matmul(swap(dFromInput), inputs),
    matmul(swap(dFromState), before),
    reshape(concat([sum(dFromInput, [1]), sum(dFromState, [1])], 2), weights.bias.shape),
  ];
}

/** Each state's whole gradient. The part of a state that is kept passes as a fourth gate, through an identity matrix. */
function carryBack(direct: Value, slopes: Value, recurrent: Value, batch: number): Value {
  const [, rows, hidden] = direct.shape;
  const identity = zeros(2 * hidden, hidden);
  for (let i = 0; i < 2 * hidden; i++) identity.data[i * hidden + (i % hidden)] = 1;
  const through = concat([recurrent, constant({ ...identity, shape: [2, hidden, hidden] })], 1);
  const [directs, stepSlopes] = [direct, slopes].map((v) => split(v, 1, Array<number>(rows / batch).fill(batch)));
  const totals = [...directs];
  for (let step = totals.length - 1; step > 0; step--) {
    const gates = mul(stepSlopes[step], concat(Array<Value>(4).fill(totals[step]), 2));
    totals[step - 1] = add(directs[step - 1], matmul(gates, through));
  }
  return concat(totals, 1);
}
