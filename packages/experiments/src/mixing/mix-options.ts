import * as z from 'zod';

const share = (value: number) => z.number().min(0).max(1).default(value);
const range = (schema: z.ZodNumber, low: number, high: number) =>
  z
    .tuple([schema, schema])
    .refine(([a, b]) => a <= b, 'The first must not be above the second')
    .default([low, high]);

/** How scenes are mixed. `docs/training.md` describes each option. */
export const mixOptions = {
  classes: range(z.int().min(1).max(32), 1, 4),
  fewer: z.number().positive().max(10).default(1),
  repeats: range(z.int().min(1).max(16), 1, 2),
  weights: z.record(z.string(), z.number().positive()).default({}),
  gain: z.number().min(0).max(60).default(5),
  speed: z.number().min(1).max(4).default(1.35),
  equalizer: z.number().min(0).max(40).default(10),
  backgroundLevel: range(z.number(), -38, -12),
  gap: z.number().min(0).default(0.2),
  long: share(0.15),
  sustained: share(0.25),
  loud: share(0.35),
  empty: share(0.02),
};

/** How scenes are mixed, with every default filled in. */
export type MixOptions = z.output<z.ZodObject<typeof mixOptions>>;
