import * as z from 'zod';
import { list, readRecipe, recipeParts } from '../recipe-file.js';

/** Werning and Haeb-Umbach's classes of ESC-50: those that DESED has, with its names for them, and those that it lacks. */
const KNOWN = {
  dog: 'Dog',
  cat: 'Cat',
  vacuum_cleaner: 'Vacuum_cleaner',
  pouring_water: 'Running_water',
  brushing_teeth: 'Electric_shaver_toothbrush',
  clock_alarm: 'Alarm_bell_ringing',
};
const UNKNOWN = ['cow', 'frog', 'hen', 'pig', 'sheep', 'crow'];

/** Classes of clips, each with the label that it gets. In a list they keep their names. */
const classes = z.union([
  z.record(z.string(), z.string().min(1)),
  z.array(z.string()).transform((names) => Object.fromEntries(names.map((name) => [name, name]))),
]);

function schema(base: string) {
  const { path, seed, dataset, clips } = recipeParts(base);
  return z.strictObject({
    base: dataset,
    clips: list(clips),
    output: path,
    known: classes.prefault(KNOWN),
    unknown: classes.prefault(UNKNOWN),
    channels: z.int().min(1).default(4),
    gap: z.number().min(0).default(0),
    seed,
  });
}

/** What `diarist mix` is to make, with every default filled in. `docs/paper.md` describes its fields. */
export type MixRecipe = z.output<ReturnType<typeof schema>>;

/** The mixing recipe in a file, or given as data, after changes. */
export function loadMixRecipe(source: string | object, changes: readonly string[] = []): Promise<MixRecipe> {
  return readRecipe(source, changes, schema);
}
