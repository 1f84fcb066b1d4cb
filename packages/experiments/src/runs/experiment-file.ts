import { CHOICES } from '@diarist/metrics';
import * as z from 'zod';
import { BENCHMARK_NAMES } from '../data/benchmarks.js';
import { recipeParts } from '../recipe-file.js';

/** The most systems in an experiment: its pipelines, each times its grid. */
export const MOST_SYSTEMS = 10_000;
/** The most trials in a search. Choosing each takes time that grows with those before it. */
const MOST_TRIALS = 2000;

const range = z
  .strictObject({
    from: z.number(),
    to: z.number(),
    steps: z.int().min(2).max(MOST_SYSTEMS).optional().describe('So many evenly spaced numbers. A search needs none.'),
    log: z.boolean().optional().describe('Spread the numbers evenly in their logarithm.'),
    whole: z.boolean().optional().describe('Take only whole numbers.'),
  })
  .refine(({ from, to, log }) => !log || (from > 0 && to > 0), 'a logarithmic range must lie above zero')
  .refine(({ from, to, whole }) => !whole || [from, to].every(Number.isInteger), 'a whole range needs whole ends')
  .describe('Numbers between two ends, both included.');

const tune = z
  .union([
    z.string().transform((on) => ({ on })),
    z.strictObject({
      on: z.string().optional().describe("The data set's name. It may be left out if there is only one."),
      trials: z.int().min(1).max(MOST_TRIALS).optional().describe('Search each grid with so many trials.'),
      prune: z.boolean().optional().describe('Whether a search stops poor trials early, as it does by default.'),
      folds: z.int().min(2).optional().describe('Cross-validate by recording, in so many folds.'),
    }),
  ])
  .describe("A data set's name. Each grid is run there, and only its point of lowest DER on the other data sets.");

const grid = z
  .record(z.string().regex(/^[\w-]+(\.[\w-]+){0,39}$/), z.union([z.array(z.unknown()).min(1), range]))
  .describe(
    'For each option or slot, as a.b, the values or stages to try. Every combination is run, unless tune.trials is set.',
  );

const pipeline = z.union([
  z
    .string()
    .min(1)
    .describe("A pipeline's name, a model's folder, a module, a configuration file, or another tool's labels."),
  z
    .looseObject({ use: z.string().min(1).optional(), name: z.string().min(1).optional(), grid: grid.optional() })
    .describe('The same under "use", with options and slots, and perhaps a name and a grid of its own.'),
]);

const told = z.enum(['count', 'speech']);

const scoring = z
  .looseObject({
    convention: z.enum(CHOICES.convention).optional(),
    collar: z.number().min(0).optional().describe('Unscored seconds on each side of a reference boundary.'),
    regions: z.enum(CHOICES.regions).optional(),
  })
  .describe('The protocol, with any option of "diarist score --set". By default strict.');

/** The schema of an experiment whose paths start from a folder. */
export function experimentSchema(base: string) {
  const { path, dataset, seed } = recipeParts(base);
  // One that stands alone is told from a map of names by the key that it must have.
  const oneOrMore = <T extends z.ZodType>(item: T, key: string) => {
    const alone = z.looseObject({ [key]: z.string() }).transform((one): unknown[] => [one]);
    const many = z.array(item).min(1);
    return z.union([
      many,
      alone.pipe(many as z.ZodType<z.output<typeof many>, unknown[]>),
      z.record(z.string(), item),
      z.string(),
    ]);
  };
  return z.strictObject({
    $schema: z.string().optional(),
    version: z.literal(1, 'this diarist reads version 1').default(1).describe('The version of this format.'),
    datasets: oneOrMore(dataset, 'audio').describe('The data sets: a list, or by name.'),
    benchmark: z
      .enum(BENCHMARK_NAMES)
      .optional()
      .describe('A standard corpus, whose folder "datasets" gives. It makes the sets dev and test, and the protocol.'),
    pipelines: oneOrMore(pipeline, 'use').describe(
      'The systems: a list, or by name. The others are tested against the first.',
    ),
    grid: grid.optional(),
    tune: tune.optional(),
    scoring: scoring.default({}),
    metrics: z
      .array(z.enum(['der', 'jer', 'count', 'cpwer', 'tcpwer', 'wder']))
      .optional()
      .describe('The metrics of words to score too. By default all, for a data set with a "transcript" or "words".'),
    oracle: z
      .union([z.array(told), told.transform((one) => [one])])
      .optional()
      .describe('What the pipelines are told from the reference: the number of speakers, or where there is speech.'),
    embedding: z.string().optional().describe('An ONNX file, for every pipeline with a speaker embedding.'),
    seed: seed.describe('For the stages, and for the intervals and tests.'),
    output: path.optional().describe('The folder for the results. By default NAME-results, beside this file.'),
  });
}

/** An experiment, checked and with its defaults. */
export type Experiment = z.output<ReturnType<typeof experimentSchema>>;

/** An experiment as a file or a program gives it. */
export type ExperimentConfig = z.input<ReturnType<typeof experimentSchema>>;

/** The JSON Schema of an experiment file, for editors. */
export function experimentJsonSchema(): object {
  return z.toJSONSchema(experimentSchema('.'), { io: 'input', target: 'draft-7' });
}
