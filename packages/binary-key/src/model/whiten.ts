import { defineStage, multiply } from '@diarist/core';
import * as z from 'zod';
import { normalizeKind } from '../kinds.js';
import { centre, covariance, whiteningMatrix } from './statistics.js';

/** Gives the vectors zero mean and unit covariance, so that a KBM needs no variances of its own. */
export const whiten = defineStage({
  name: 'whiten',
  kind: normalizeKind,
  description: 'Zero mean and unit covariance.',
  options: { ridge: z.number().min(1e-4).default(0.05).describe('The share by which each variance is raised first.') },
  run({ data, shape }, { ridge }) {
    const vectors = { data: data.slice(), shape };
    centre(vectors);
    return multiply(vectors, whiteningMatrix(covariance(vectors, ridge), shape[1]), vectors.data);
  },
});
