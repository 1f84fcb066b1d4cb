import { add, matmul, mul, softmax } from '../graph/arithmetic.js';
import { permute, reshape, swap } from '../graph/arrange.js';
import type { Value } from '../graph/value.js';
import { linear, widthOf } from './layers.js';
import type { Scope } from './scope.js';

/** How to attend. */
export interface AttentionOptions {
  readonly heads: number;
  /** Whether keys have a bias. It changes no result, but checkpoints differ in having one. */
  readonly keyBias?: boolean;
  /** Added to the scores, from the unscaled queries as `[batch, heads, time, width]`. */
  readonly bias?: (queries: Value) => Value;
}

/** Multi-head attention of `x` to `source`, both `[batch, time, width]`. */
export function attention(scope: Scope, x: Value, source: Value, options: AttentionOptions): Value {
  const { heads, keyBias = false, bias } = options;
  const width = widthOf(x);
  const project = (name: string, from: Value, withBias = true) => {
    const projected = linear(scope.in(name), from, width, { bias: withBias });
    return permute(reshape(projected, [...from.shape.slice(0, 2), heads, width / heads]), [0, 2, 1, 3]);
  };
  const queries = project('q_proj', x);
  const scores = matmul(mul(queries, (width / heads) ** -0.5), swap(project('k_proj', source, keyBias)));
  const attended = matmul(softmax(bias ? add(scores, bias(queries)) : scores), project('v_proj', source));
  return linear(scope.in('out_proj'), reshape(permute(attended, [0, 2, 1, 3]), x.shape), width);
}

/** Two linear layers, `fc1` and `fc2`, around an activation. */
export function feedForward(scope: Scope, x: Value, hidden: number, activation: (x: Value) => Value): Value {
  return linear(scope.in('fc2'), activation(linear(scope.in('fc1'), x, hidden)), widthOf(x));
}
