// BEATs (Chen et al., 2023), with its weights named as in the released checkpoints.
import { InputError, type Tensor } from '@diarist/core';
import * as nn from '@diarist/nn';
import type { Scope, Value } from '@diarist/nn';
import type { BeatsSettings } from './beats-settings.js';

const POSITIONS = 'encoder.pos_conv.0';

/** From `[1, time, bands]` to `[1, time steps, frequency steps, width]`. */
export function beatsGraph(fbank: Value, settings: BeatsSettings): Value {
  const { input_patch_size: patch, encoder_embed_dim: width, layer_norm_first: normFirst } = settings;
  const scope = new nn.Scope();
  const patches = nn.convolution(scope.in('patch_embedding'), nn.reshape(fbank, [1, ...fbank.shape]), {
    filters: settings.embed_dim,
    kernel: [patch, patch],
    strides: [patch, patch],
    bias: settings.conv_bias,
  });
  const [, , steps, bands] = patches.shape;
  let x = nn.layerNorm(scope.in('layer_norm'), nn.swap(nn.reshape(patches, [1, settings.embed_dim, steps * bands])));
  if (settings.embed_dim !== width) x = nn.linear(scope.in('post_extract_proj'), x, width);

  const geometry = { kernel: [settings.conv_pos], padding: [settings.conv_pos >> 1], groups: settings.conv_pos_groups };
  const positions = nn.convolution(scope.in(POSITIONS), nn.swap(x), { ...geometry, filters: width });
  x = nn.add(x, nn.swap(nn.gelu(nn.slice(positions, 2, 0, steps * bands))));
  const encoder = scope.in('encoder');
  if (!normFirst) x = nn.layerNorm(encoder.in('layer_norm'), x);
  const bias = settings.relative_position_embedding
    ? relativeBias(encoder.in('layers.0.self_attn'), steps * bands, settings)
    : undefined;
  for (let i = 0; i < settings.encoder_layers; i++) x = layer(encoder.in(`layers.${i}`), x, bias, settings);
  return nn.reshape(normFirst ? nn.layerNorm(encoder.in('layer_norm'), x) : x, [1, steps, bands, width]);
}

function layer(scope: Scope, input: Value, bias: Value | undefined, settings: BeatsSettings): Value {
  const gain = settings.deep_norm ? (2 * settings.encoder_layers) ** 0.25 : 1;
  const sublayer = (norm: string, x: Value, branch: (x: Value) => Value) =>
    settings.layer_norm_first
      ? nn.add(x, branch(nn.layerNorm(scope.in(norm), x)))
      : nn.layerNorm(scope.in(norm), nn.add(nn.mul(x, gain), branch(x)));
  const own = scope.in('self_attn');
  const attended = sublayer('self_attn_layer_norm', input, (x) =>
    nn.attention(own, x, x, {
      heads: settings.encoder_attention_heads,
      keyBias: true,
      bias: bias && ((queries) => (settings.gru_rel_pos ? nn.mul(gate(own, queries), bias) : bias)),
    }),
  );
  return sublayer('final_layer_norm', attended, (x) =>
    nn.feedForward(scope, x, settings.encoder_ffn_embed_dim, nn[settings.activation_fn]),
  );
}

/** How much of the relative bias each query takes. */
function gate(scope: Scope, queries: Value): Value {
  const halves = nn.split(nn.linear(scope.in('grep_linear'), queries, 8), 3, [4, 4]);
  const [first, second] = halves.map((half) => nn.sigmoid(nn.sum(half, [3])));
  return nn.add(nn.mul(first, nn.sub(nn.mul(second, scope.weight('grep_a', [1, queries.shape[1], 1, 1])), 1)), 2);
}

/** `[heads, queries, keys]`, from one table: a row for each distance nearby, and then for ever wider ranges. */
function relativeBias(scope: Scope, tokens: number, settings: BeatsSettings): Value {
  const { num_buckets: buckets, max_distance: farthest, encoder_attention_heads: heads } = settings;
  const [half, exact] = [buckets >> 1, buckets >> 2];
  const rows = Array.from({ length: tokens * tokens }, (_, i) => {
    const offset = (i % tokens) - Math.floor(i / tokens);
    const distance = Math.abs(offset);
    const far = exact + Math.trunc((Math.log(distance / exact) / Math.log(farthest / exact)) * (half - exact));
    return (offset > 0 ? half : 0) + (distance < exact ? distance : Math.min(far, half - 1));
  });
  const table = scope.weight('relative_attention_bias.weight', [buckets, heads]);
  return nn.reshape(nn.swap(nn.gather(table, rows)), [heads, tokens, tokens]);
}

/** The weights, with the position convolution's direction and its gain for each tap made into one. */
export function foldWeightNorm(weights: nn.Weights): nn.Weights {
  const [gain, direction] = ['g', 'v'].map(
    (part, i) =>
      weights.get(`${POSITIONS}.weight_${part}`) ?? weights.get(`${POSITIONS}.parametrizations.weight.original${i}`),
  );
  if (!gain || !direction) throw new InputError(`it has no ${POSITIONS}.weight_g and weight_v, so it is not BEATs.`);
  const taps = gain.data.length;
  const squares = new Float64Array(taps);
  direction.data.forEach((x, i) => (squares[i % taps] += x * x));
  const folded: Tensor = {
    ...direction,
    data: direction.data.map((x, i) => (x * gain.data[i % taps]) / Math.sqrt(squares[i % taps])),
  };
  return new Map([...weights, [`${POSITIONS}.weight`, folded]]);
}
