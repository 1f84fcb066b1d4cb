import { ConfigError, InputError, SAMPLE_RATE, type Hertz } from '@diarist/core';
import { medianLength } from '@diarist/diarizer';
import { checkFormat, fileError, readText } from '@diarist/io';
import { join } from 'node:path';
import * as z from 'zod';

/** The files of a model's folder. */
export const MODEL_FILES = { config: 'config.json', weights: 'model.onnx', card: 'README.md' } as const;

/** What a model's configuration calls itself, and the version that is written. */
export const MODEL_FORMAT = { format: 'diarist-model', version: 1 } as const;

/** The highest rate that audio is read at. */
const MOST_RATE: Hertz = 768000;

/** The rate of the audio that a model hears. */
export const modelRate = z.int().min(2000).max(MOST_RATE);

/** How many times as slowly a model hears its recordings. */
export const slowFactor = z.int().min(1).max(48);

const spec = z.looseObject({ use: z.string() });
const schema = z.object({
  format: z.literal(MODEL_FORMAT.format),
  version: z.literal(MODEL_FORMAT.version),
  task: z.enum(['activities', 'speech', 'embedding']).optional(),
  sampleRate: modelRate.optional(),
  slow: slowFactor.optional(),
  window: z.number().positive().max(600),
  step: z.number().min(0.001),
  inputs: z.record(z.string(), spec),
  threshold: z.number().min(-1).max(1),
  calibration: z.object({ same: z.number(), different: z.number() }).optional(),
  margin: z.number().min(0).max(1),
  medians: z.array(medianLength).min(1),
  classes: z.array(z.string()).optional(),
  label: z.string(),
  network: spec,
  examples: z.int().min(0),
  fineTuning: z.record(z.string(), z.unknown()).optional(),
});

/** A trained model's `config.json`. `docs/stored-files.md` describes its fields. */
export type ModelConfig = z.output<typeof schema>;

/** The configuration in a model's folder. */
export function readModelConfig(folder: string): ModelConfig {
  const path = join(folder, MODEL_FILES.config);
  const text = readText(path);
  try {
    const data: unknown = JSON.parse(text);
    checkFormat(data, MODEL_FORMAT, 'of a model that "diarist train" wrote');
    const { data: config, error } = schema.safeParse(data);
    if (error) throw new InputError(`${error.issues[0].path.join('.')}: ${error.issues[0].message}.`);
    return config;
  } catch (error) {
    throw fileError(path, error);
  }
}

/** The rate to read a model's recordings at, so that they have its own once they are slowed down. */
export function readingRate(
  { sampleRate = SAMPLE_RATE, slow: own = 1 }: Pick<ModelConfig, 'sampleRate' | 'slow'>,
  slow = own,
): Hertz {
  if (slow * sampleRate <= MOST_RATE) return slow * sampleRate;
  throw new ConfigError(
    `A model for ${sampleRate} Hz can be slowed down at most ${Math.floor(MOST_RATE / sampleRate)} times, since no audio is read at over ${MOST_RATE} Hz.`,
  );
}
