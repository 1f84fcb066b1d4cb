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
  const scaled = mul(queries, (width / heads) ** -0.5);
  const areFew = 2 * heads * x.shape[1] <= Math.min(width, source.shape[1]);
  if (scope.training && areFew && !keyBias && !bias)
    return linear(scope.in('out_proj'), attendFew(scope, scaled, source), width);
  const scores = matmul(scaled, swap(project('k_proj', source, keyBias)));
  const attended = matmul(softmax(bias ? add(scores, bias(queries)) : scores), project('v_proj', source));
  return linear(scope.in('out_proj'), reshape(permute(attended, [0, 2, 1, 3]), x.shape), width);
}

/**
 * The same attention for a few queries, as `[batch, heads, count, width]`. The keys' projection is applied to the
 * queries, and that of the values to their weighted mean, so that no frame of the source is projected.
 */
function attendFew(scope: Scope, queries: Value, source: Value): Value {
  const [[batch, heads, count, size], width] = [queries.shape, widthOf(source)];
  const weightOf = (name: string) =>
    reshape(scope.in(name).matrix('weight', [heads * size, width], width), [heads, size, width]);
  /** Each head's part of `[batch, heads, count, ...]` times that head's matrix, as `[heads, batch, count, ...]`. */
  const byHead = (v: Value, matrices: Value) => {
    const rows = reshape(permute(v, [1, 0, 2, 3]), [heads, batch * count, widthOf(v)]);
    return reshape(matmul(rows, matrices), [heads, batch, count, widthOf(matrices)]);
  };
  const wanted = reshape(permute(byHead(queries, weightOf('k_proj')), [1, 0, 2, 3]), [batch, heads * count, width]);
  const means = reshape(matmul(softmax(matmul(wanted, swap(source))), source), [batch, heads, count, width]);
  const values = permute(byHead(means, swap(weightOf('v_proj'))), [1, 2, 0, 3]);
  return add(reshape(values, [batch, count, heads * size]), scope.in('v_proj').weight('bias', [heads * size]));
}

/** Two linear layers, `fc1` and `fc2`, around an activation. */
export function feedForward(scope: Scope, x: Value, hidden: number, activation: (x: Value) => Value): Value {
  return linear(scope.in('fc2'), activation(linear(scope.in('fc1'), x, hidden)), widthOf(x));
}
