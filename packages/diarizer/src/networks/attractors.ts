import * as nn from '@diarist/nn';
import type { Scope, Value } from '@diarist/nn';
import { transformerLayer, type LayerSizes } from './transformer.js';

/** For each channel, the mean of the frames in which it is active. It shrinks to zero for a silent channel. */
export function poolActive(logits: Value, frames: Value): Value {
  const weights = nn.swap(nn.sigmoid(nn.detach(logits)));
  return nn.matmul(nn.div(weights, nn.add(nn.sum(weights, [2]), 1)), frames);
}

/**
 * Learned queries pass decoder layers over the frames, and a channel's logit is its query's product with a frame.
 * Each layer gives logits, and the next layer's queries start from the frames that those picked out.
 */
export function attractors(scope: Scope, frames: Value, sizes: LayerSizes & { channels: number; attractors: number }) {
  const width = nn.widthOf(frames);
  let queries = nn.add(scope.weight('queries', [sizes.channels, width], { spread: 1.7 }), nn.mean(frames, 1));
  const logits: Value[] = [];
  for (let layer = 0; layer < sizes.attractors; layer++) {
    const own = scope.in(`layer${layer}`);
    if (layer > 0) queries = nn.add(queries, nn.linear(own.in('picked'), poolActive(logits[layer - 1], frames), width));
    queries = transformerLayer(own, queries, sizes, frames);
    const directions = nn.linear(own.in('direction'), nn.layerNorm(own.in('norm'), queries), width);
    logits.push(nn.matmul(frames, nn.swap(nn.mul(directions, width ** -0.5))));
  }
  return { logits, queries };
}
