import * as z from 'zod';

/** The reading options of label files, as a configuration gives them. */
export const readSchema = z
  .strictObject({
    format: z.string(),
    id: z.string(),
    start: z.string(),
    end: z.string(),
    duration: z.string(),
    label: z.string(),
    unit: z.union([z.enum(['s', 'ms']), z.number().positive()]),
    tiers: z.array(z.string()),
    unnamed: z.enum(['skip', 'previous']),
  })
  .partial()
  .optional()
  .describe('Which column, tier or unit to read, where the label files leave that open.');
