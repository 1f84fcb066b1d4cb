import * as z from 'zod';

const share = (value: number) => z.number().min(0).max(1).default(value);
const range = (schema: z.ZodNumber, low: number, high: number) =>
  z
    .tuple([schema, schema])
    .refine(([a, b]) => a <= b, 'The first must not be above the second')
    .default([low, high]);

/** How scenes are mixed. */
export const mixOptions = {
  classes: range(z.int().min(1).max(32), 1, 4).describe('The least and most classes in a scene of one window.'),
  fewer: z
    .number()
    .positive()
    .max(10)
    .default(1)
    .describe('Each larger number of classes is this many times as likely.'),
  repeats: range(z.int().min(1).max(16), 1, 2).describe('The least and most clips of each class.'),
  weights: z
    .record(z.string(), z.number().positive())
    .default({})
    .describe('A class is drawn in proportion to the root of its number of clips, times its weight here.'),
  gain: z.number().min(0).max(60).default(5).describe('Decibels by which a class may be louder or quieter.'),
  speed: z.number().min(1).max(4).default(1.35).describe('A class is played up to this many times faster or slower.'),
  equalizer: z.number().min(0).max(40).default(10).describe("Decibels of two random peaks in a class's spectrum."),
  backgroundLevel: range(z.number(), -38, -12).describe('The background against the events, in decibels.'),
  gap: z.number().min(0).default(0.2).describe('Pauses shorter than this many seconds are labelled as sound.'),
  long: share(0.15).describe('The share of scenes that are up to 4 windows long. Windows are cut from them anywhere.'),
  sustained: share(0.25).describe('The share of classes in a long scene that are one clip, looped to fill windows.'),
  loud: share(0.35).describe('The share of long scenes whose background is louder, up to the level of the events.'),
  empty: share(0.02).describe('The share of scenes with only a background. Among long ones it is twice this.'),
};

/** How scenes are mixed, with every default filled in. */
export type MixOptions = z.output<z.ZodObject<typeof mixOptions>>;
