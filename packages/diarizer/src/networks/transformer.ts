import * as nn from '@diarist/nn';
import type { Scope, Value } from '@diarist/nn';

/** The sizes of a Transformer layer. */
export interface LayerSizes {
  readonly heads: number;
  readonly feedForward: number;
  readonly dropout: number;
}

/** A pre-norm Transformer layer. With a `source` it is a decoder's, and attends to that first. */
export function transformerLayer(scope: Scope, input: Value, sizes: LayerSizes, source?: Value): Value {
  let x = input;
  const addBranch = (name: string, branch: (scope: Scope, normal: Value) => Value) => {
    const own = scope.in(name);
    x = nn.add(x, own.dropout(branch(own, nn.layerNorm(own.in('norm'), x)), sizes.dropout));
  };
  if (source) addBranch('cross', (own, normal) => nn.attention(own, normal, source, sizes));
  addBranch('self', (own, normal) => nn.attention(own, normal, normal, sizes));
  addBranch('feed', (own, normal) => nn.feedForward(own, normal, sizes.feedForward, nn.relu));
  return x;
}
