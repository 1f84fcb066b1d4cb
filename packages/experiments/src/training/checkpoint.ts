import { ConfigError, InputError } from '@diarist/core';
import { checkFormat, fileError, writeWhole } from '@diarist/io';
import { formatSafetensors, parseSafetensors, type OptimizerState } from '@diarist/nn';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { historySchema, type History } from './history.js';
import { differences, type Identity } from './identify.js';

const FORMAT = { format: 'diarist-checkpoint', version: 1 };

/** All the numbers of a run. `best` is the weights that validated best, for a run that may go back to them. */
export interface RunState extends OptimizerState {
  readonly best?: Float32Array;
}

const arraysOf = (state: RunState) => Object.entries(state) as [string, Float32Array][];

/** The checkpoint in a run's folder. */
export const checkpointPath = (folder: string) => join(folder, 'checkpoint.safetensors');

/** Saves a run, whole or not at all. */
export function saveCheckpoint(folder: string, state: RunState, history: History, identity: Identity): void {
  const tensors = new Map(arraysOf(state).map(([name, data]) => [name, { data, shape: [data.length] }]));
  const metadata = {
    ...FORMAT,
    identity: JSON.stringify(identity),
    history: JSON.stringify(history),
  };
  writeWhole(checkpointPath(folder), formatSafetensors(tensors, metadata));
}

/** Fills `state` from a folder's checkpoint and returns its history, if it has one. It may have the run's `former` identity. */
export function loadCheckpoint(
  folder: string,
  state: RunState,
  identity: Identity,
  former = identity,
): History | undefined {
  const path = checkpointPath(folder);
  if (!existsSync(path)) return undefined;
  try {
    const { weights, metadata } = parseSafetensors(readFileSync(path));
    checkFormat(metadata, FORMAT, 'a checkpoint of "diarist train"');
    const saved = Object(JSON.parse(metadata.identity ?? '')) as Identity;
    const changed = differences(saved, identity);
    if (changed.length > 0 && differences(saved, former).length > 0) {
      throw new ConfigError(
        `${path} is from a run with another ${changed.join(', ')}. Give this run another "output", or delete that folder.`,
      );
    }
    const history = historySchema.safeParse(JSON.parse(metadata.history ?? '')).data;
    const arrays = arraysOf(state).map(([name]) => weights.get(name)?.data ?? []);
    if (!history || arrays.some(({ length }) => length !== state.weights.length))
      throw new InputError('it is damaged.');
    arraysOf(state).forEach(([, array], i) => {
      array.set(arrays[i]);
    });
    return history;
  } catch (error) {
    throw error instanceof ConfigError ? error : fileError(path, error);
  }
}
