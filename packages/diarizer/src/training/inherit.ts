import { row } from '@diarist/core';
import type { Weights } from '@diarist/nn';

/**
 * Copies trained weights over fresh ones of the same name, and returns the names of those that stay fresh. A matrix that
 * has gained inputs, as by a second encoder, gives them no weight at first, so the network starts where it left off.
 */
export function inherit(fresh: Weights, trained: Weights): string[] {
  return [...fresh].flatMap(([name, to]) => {
    const from = trained.get(name);
    if (!from) return [name];
    const isWider = to.shape.length === 2 && to.shape[0] === from.shape[0] && to.shape[1] > from.shape[1];
    if (isWider) for (let i = 0; i < to.shape[0]; i++) row(to, i).fill(0).set(row(from, i));
    else if (String(to.shape) === String(from.shape)) to.data.set(from.data);
    else return [name];
    return [];
  });
}
