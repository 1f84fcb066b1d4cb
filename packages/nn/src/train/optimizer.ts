import type { Tensor } from '@diarist/core';
import { input } from '../graph/value.js';
import type { Parameter } from '../layers/scope.js';
import { writeOnnx } from '../onnx/write-onnx.js';
import { openSession, type SessionOptions } from '../run/session.js';
import { asMatrices, orthogonalize } from './orthogonalize.js';
import { viewParameters } from './parameters.js';

/** How weights follow their gradients. */
export interface OptimizerOptions {
  /** `muon` steps the inner matrices by their orthogonalised momentum, and the other weights by AdamW. */
  readonly optimizer: 'adamw' | 'muon';
  readonly weightDecay: number;
  /** A longer gradient is scaled down to this length. */
  readonly clip: number;
}

/** All that a step changes. Each array holds the parameters end to end. */
export interface OptimizerState {
  readonly weights: Float32Array;
  /** The running mean of the gradient. */
  readonly first: Float32Array;
  /** The running mean of its square. */
  readonly second: Float32Array;
}

const [BETA1, BETA2, EPSILON] = [0.9, 0.999, 1e-8];
const MUON_MOMENTUM = 0.95;
/** A matrix with a shorter side than this reads the input or writes the output, and is left to AdamW. */
const LEAST_SIDE = 32;

/**
 * Gives the function that takes one step, counted from 1, and returns the gradient's length. In a running statistic's
 * place the gradient holds its next value. The gradient is used up.
 */
export async function createOptimizer(
  parameters: readonly Parameter[],
  state: OptimizerState,
  { optimizer, weightDecay, clip }: OptimizerOptions,
  options?: SessionOptions,
): Promise<(gradient: Float32Array, rate: number, step: number) => Promise<number>> {
  const parts = (all: Float32Array) => [...viewParameters(parameters, all).values()].map(({ data }) => data);
  const [weights, first, second] = [state.weights, state.first, state.second].map(parts);
  const inner = parameters.filter(
    ({ isMatrix, value }) =>
      optimizer === 'muon' && isMatrix && Math.min(...asMatrices(value.shape).slice(1)) >= LEAST_SIDE,
  );
  const outputs = Object.fromEntries(
    inner.map(({ name, value }) => [`step:${name}`, orthogonalize(input(name, value.shape))]),
  );
  const muon = inner.length > 0 ? await openSession(writeOnnx({ outputs }), options) : undefined;

  return async (all, rate, step) => {
    const gradients = parts(all);
    const length = Math.sqrt(gradients.reduce((sum, part, i) => sum + (parameters[i].update ? 0 : squares(part)), 0));
    if (!Number.isFinite(length)) return length;
    const gain = Math.min(1, clip / length);
    const momenta: Record<string, Tensor> = {};
    parameters.forEach((parameter, i) => {
      if (parameter.update) weights[i].set(gradients[i]);
      else if (!inner.includes(parameter)) adam(gradients[i], gain, first[i], second[i], step);
      else momenta[parameter.name] = { data: nesterov(gradients[i], gain, first[i]), shape: parameter.value.shape };
    });
    const steps = await muon?.run(momenta);
    parameters.forEach(({ name, update, isMatrix }, i) => {
      const direction = steps && name in momenta ? steps[`step:${name}`].data : gradients[i];
      if (!update) descend(weights[i], direction, rate, isMatrix ? weightDecay : 0);
    });
    return length;
  };
}

function squares(values: Float32Array): number {
  let sum = 0;
  for (let i = 0, n = values.length; i < n; i++) sum += values[i] * values[i];
  return sum;
}

/** Replaces a gradient by Adam's direction. */
function adam(gradient: Float32Array, gain: number, first: Float32Array, second: Float32Array, step: number): void {
  const { sqrt } = Math;
  const [firstGain, secondGain] = [1 / (1 - BETA1 ** step), 1 / (1 - BETA2 ** step)];
  for (let i = 0; i < gradient.length; i++) {
    const g = gradient[i] * gain;
    const m = (first[i] = BETA1 * first[i] + (1 - BETA1) * g);
    const v = (second[i] = BETA2 * second[i] + (1 - BETA2) * g * g);
    gradient[i] = (m * firstGain) / (sqrt(v * secondGain) + EPSILON);
  }
}

/** Replaces a gradient by itself plus the momentum that it leads to. */
function nesterov(gradient: Float32Array, gain: number, momentum: Float32Array): Float32Array {
  for (let i = 0; i < gradient.length; i++) {
    const g = gradient[i] * gain;
    gradient[i] = g + MUON_MOMENTUM * (momentum[i] = MUON_MOMENTUM * momentum[i] + g);
  }
  return gradient;
}

function descend(weights: Float32Array, direction: Float32Array, rate: number, decay: number): void {
  const kept = 1 - rate * decay;
  for (let i = 0; i < weights.length; i++) weights[i] = kept * weights[i] - rate * direction[i];
}
