import { ConfigError } from '@diarist/core';
import { loadConfig, readSchema } from '@diarist/pipelines';
import { dirname, resolve } from 'node:path';
import * as z from 'zod';

/** A list that may be given as its one item. */
export const list = <T extends z.ZodType>(item: T) =>
  z.preprocess((value) => (Array.isArray(value) ? (value as unknown[]) : [value]), z.array(item).min(1));

/** An object that may be given as just its one needed field. */
const shorthand = <T extends z.ZodType>(key: string, schema: T) =>
  z.preprocess((value) => (typeof value === 'string' ? { [key]: value } : value), schema);

/** The parts that recipes share, with paths that start from a folder. */
export function recipeParts(base: string) {
  const path = z.string().min(1).transform((text) => resolve(base, text)); // prettier-ignore
  const values = list(z.union([z.string(), z.number(), z.boolean()]).transform(String));
  const where = z.record(z.string(), values).optional();
  return {
    path,
    seed: z.int().min(0).max(2 ** 31).default(0), // prettier-ignore
    dataset: z.union([
      path.transform((audio) => ({ audio })),
      z.strictObject({
        audio: path.describe('A folder of recordings, a Kaldi data folder or its wav.scp, or a NeMo manifest.'),
        labels: path.optional().describe('A label file or a folder of them, if they are elsewhere.'),
        read: readSchema,
        words: path.optional().describe("The reference's words, if they are not with the labels."),
        transcript: path.optional().describe("A recogniser's output, whose words are given to each pipeline's turns."),
        uem: path.optional().describe('A UEM file or a folder of them.'),
        only: z
          .union([path, z.array(z.string())])
          .optional()
          .describe('The ids to take, or a file with one on each line.'),
      }),
    ]),
    clips: shorthand(
      'path',
      z.strictObject({ path, audio: path.optional(), where, label: z.string().min(1).optional() }),
    ),
  };
}

/** Reads a YAML or JSON file, or takes data, makes changes of the form `a.b=value`, and checks the result. */
export async function readRecipe<T>(
  source: string | object,
  changes: readonly string[],
  schemaFrom: (base: string) => z.ZodType<T>,
): Promise<T> {
  const isFile = typeof source === 'string';
  const given = await loadConfig(isFile ? { file: source } : { data: source }, changes);
  const parsed = schemaFrom(resolve(isFile ? dirname(source) : '.')).safeParse(given);
  if (parsed.success) return parsed.data;
  const { path, message } = likeliest(parsed.error.issues);
  throw new ConfigError(`${[isFile ? source : 'recipe', path.join('.'), message].filter(Boolean).join(': ')}.`);
}

/** A misspelt key is the likelier cause of a missing one. Of the forms that a value may have, the one that it came nearest to says most. */
function likeliest(issues: readonly z.core.$ZodIssue[]): { path: PropertyKey[]; message: string } {
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  if (issue.code !== 'invalid_union') return issue;
  const near = issue.errors.find((own) => own.some(({ code, path }) => code !== 'invalid_type' || path.length > 0));
  const inner = likeliest(near ?? issue.errors[0]);
  return { path: [...issue.path, ...inner.path], message: inner.message };
}
