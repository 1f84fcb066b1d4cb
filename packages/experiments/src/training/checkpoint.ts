import { ConfigError, InputError } from '@diarist/core';
import { fileError, writeWhole } from '@diarist/io';
import { formatSafetensors, parseSafetensors, type OptimizerState } from '@diarist/nn';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { differences, type Identity } from './identify.js';

const VERSION = 1;
const ARRAYS = ['weights', 'first', 'second'] as const;

const historySchema = z.object({
  /** The steps taken. */
  step: z.int().min(0),
  /** The windows passed over for having too many classes. */
  filtered: z.int().min(0),
  /** For each stretch of steps, the examples seen by its end and the sum and number of its losses. */
  losses: z.array(z.object({ examples: z.number(), sum: z.number(), steps: z.number() })),
  validations: z.array(z.object({ examples: z.number(), der: z.number() })),
});

/** How far a run has come, and what it has measured. */
export type History = z.output<typeof historySchema>;

/** The checkpoint in a run's folder. */
export const checkpointPath = (folder: string) => join(folder, 'checkpoint.safetensors');

/** Saves a run, whole or not at all. */
export function saveCheckpoint(folder: string, state: OptimizerState, history: History, identity: Identity): void {
  const tensors = new Map(ARRAYS.map((name) => [name, { data: state[name], shape: [state[name].length] }]));
  const metadata = {
    format: 'diarist-checkpoint',
    version: String(VERSION),
    identity: JSON.stringify(identity),
    history: JSON.stringify(history),
  };
  writeWhole(checkpointPath(folder), formatSafetensors(tensors, metadata));
}

/** Fills `state` from a folder's checkpoint and returns its history, if it has one. */
export function loadCheckpoint(folder: string, state: OptimizerState, identity: Identity): History | undefined {
  const path = checkpointPath(folder);
  if (!existsSync(path)) return undefined;
  try {
    const { weights, metadata } = parseSafetensors(readFileSync(path));
    if (metadata.format !== 'diarist-checkpoint') throw new InputError('it is not a checkpoint of "diarist train".');
    if (Number(metadata.version) > VERSION) throw new InputError('it is from a later diarist. Upgrade diarist.');
    const saved = Object(JSON.parse(metadata.identity ?? '')) as Identity;
    const changed = differences(saved, identity);
    if (changed.length > 0) {
      throw new ConfigError(
        `${path} is from a run with another ${changed.join(', ')}. Give this run another "output", or delete that folder.`,
      );
    }
    const history = historySchema.safeParse(JSON.parse(metadata.history ?? '')).data;
    const arrays = ARRAYS.map((name) => weights.get(name)?.data ?? []);
    if (!history || arrays.some(({ length }) => length !== state.weights.length))
      throw new InputError('it is damaged.');
    ARRAYS.forEach((name, i) => {
      state[name].set(arrays[i]);
    });
    return history;
  } catch (error) {
    throw error instanceof ConfigError ? error : fileError(path, error);
  }
}
