import { InputError } from '@diarist/core';
import * as z from 'zod';

/** A safetensors file holds its metadata as text. */
const parsed = <T extends z.ZodType>(schema: T) =>
  z.preprocess(
    (value) =>
      typeof value === 'string' && /^(\d+|true|false)$/i.test(value)
        ? (JSON.parse(value.toLowerCase()) as unknown)
        : value,
    schema,
  );
const size = (value: number) => parsed(z.int().min(1).max(65536).default(value));
const flag = (value: boolean) => parsed(z.boolean().default(value));

/** A checkpoint's `cfg`. The defaults, for a file that has none, are those of the released iter3 checkpoints. */
const schema = z.object({
  input_patch_size: size(16),
  embed_dim: size(512),
  conv_bias: flag(false),
  encoder_layers: size(12),
  encoder_embed_dim: size(768),
  encoder_ffn_embed_dim: size(3072),
  encoder_attention_heads: size(12),
  activation_fn: z.enum(['gelu', 'relu']).default('gelu'),
  layer_norm_first: flag(false),
  deep_norm: flag(true),
  conv_pos: size(128),
  conv_pos_groups: size(16),
  relative_position_embedding: flag(true),
  num_buckets: size(320),
  max_distance: size(800),
  gru_rel_pos: flag(true),
});

/** The shape of a BEATs network. */
export type BeatsSettings = z.output<typeof schema>;

/** The settings that a checkpoint states: as its metadata, or in a safetensors file also as JSON under `cfg`. */
export function beatsSettings(metadata: Readonly<Record<string, unknown>>): BeatsSettings {
  const { data, error } = schema.safeParse(typeof metadata.cfg === 'string' ? JSON.parse(metadata.cfg) : metadata);
  if (error)
    throw new InputError(
      `its setting ${String(error.issues[0].path[0])} is not one of BEATs: ${error.issues[0].message}.`,
    );
  return data;
}
