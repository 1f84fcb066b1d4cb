// Layers with weights, named and laid out as PyTorch's are, so that its checkpoints load by name.
import { add, affine, mul, sub } from '../graph/arithmetic.js';
import { unfold, type Taps } from '../graph/arrange.js';
import { convolveFrames } from '../graph/convolve-frames.js';
import { convolve, type Geometry } from '../graph/convolve.js';
import { gru } from '../graph/gru.js';
import { normalizeBatch, normalizeBy, normalizeLayer, type Norm } from '../graph/normalize.js';
import { sizeOf, type Value } from '../graph/value.js';
import type { Scope } from './scope.js';

/** The share of a running statistic that each step replaces. */
const MOMENTUM = 0.05;

/** The length of a value's last axis. */
export function widthOf({ shape }: Value): number {
  return shape[shape.length - 1];
}

/** A linear layer over the last axis. */
export function linear(scope: Scope, x: Value, outputs: number, { bias = true } = {}): Value {
  const weight = scope.matrix('weight', [outputs, widthOf(x)], widthOf(x));
  return affine(x, weight, bias ? scope.weight('bias', [outputs]) : undefined);
}

/** A TDNN layer over `[batch, time, width]`: a linear layer over {@link unfold}, which trains faster than those two. */
export function timeDelay(scope: Scope, x: Value, outputs: number, geometry: Taps): Value {
  const inputs = geometry.taps * widthOf(x);
  const [weight, bias] = [scope.matrix('weight', [outputs, inputs], inputs), scope.weight('bias', [outputs])];
  return scope.training ? convolveFrames(x, weight, bias, geometry) : affine(unfold(x, geometry), weight, bias);
}

/** A convolution of `[batch, channels, ...]`. */
export function convolution(
  scope: Scope,
  x: Value,
  options: Geometry & { readonly filters: number; readonly kernel: readonly number[]; readonly bias?: boolean },
): Value {
  const { filters, kernel, groups = 1, bias = true } = options;
  const filter = [x.shape[1] / groups, ...kernel];
  const weight = scope.matrix('weight', [filters, ...filter], sizeOf(filter));
  return convolve(x, weight, bias ? scope.weight('bias', [filters]) : undefined, options);
}

function norm(scope: Scope, width: number, epsilon: number): Norm {
  return { scale: scope.weight('weight', [width], 1), shift: scope.weight('bias', [width]), epsilon };
}

/** Layer normalisation over the last axis. */
export function layerNorm(scope: Scope, x: Value): Value {
  return normalizeLayer(x, norm(scope, widthOf(x), 1e-5));
}

/** Batch normalisation of `[batch, channels, height, width]`: by the batch in training, and by running means after. */
export function batchNorm(scope: Scope, x: Value, epsilon: number): Value {
  const learned = norm(scope, x.shape[1], epsilon);
  const batch = scope.training ? normalizeBatch(x, learned) : undefined;
  const running = (name: string, start: number, now?: Value) =>
    scope.statistic(name, [x.shape[1]], start, now && ((old) => add(old, mul(sub(now, old), MOMENTUM))));
  const [centre, variance] = [running('running_mean', 0, batch?.centre), running('running_var', 1, batch?.variance)];
  return batch?.y ?? normalizeBy(x, learned, centre, variance);
}

/** One layer of a bidirectional GRU over `[batch, time, width]`. */
export function bidirectionalGru(scope: Scope, x: Value, hidden: number): Value {
  return gru(x, {
    input: scope.matrix('input', [2, 3 * hidden, widthOf(x)], hidden),
    recurrent: scope.matrix('recurrent', [2, 3 * hidden, hidden], hidden),
    bias: scope.weight('bias', [2, 6 * hidden]),
  });
}
