import type { Tensor } from '@diarist/core';
import { differentiate } from '../graph/differentiate.js';
import { input, sizeOf, type Value } from '../graph/value.js';
import type { DropoutMask, Scope } from '../layers/scope.js';
import { writeOnnx } from '../onnx/write-onnx.js';
import { freeTensors, keepFreedMemory } from '../run/free-tensors.js';
import { openSession, type SessionOptions, type Tensors } from '../run/session.js';
import { chooseCarried } from './choose-carried.js';
import { countElements, viewParameters } from './parameters.js';

/** A loss, and its gradient for each of a network's outputs. */
export interface Loss {
  readonly loss: number;
  readonly gradients: Tensors;
}

/** One pass over a batch. */
export interface Pass {
  /** All parameters, end to end. */
  readonly weights: Float32Array;
  readonly inputs: Tensors;
  /** Draws the dropout masks. */
  readonly random: () => number;
  /** Judges the network's outputs, which are freed at the end of the pass. */
  readonly lossOf: (outputs: Tensors) => Loss;
  /** Laid out as the weights. It gets each weight's gradient, and each running statistic's next value. */
  readonly into: Float32Array;
}

/**
 * Prepares a network for training, and gives the function that makes a pass and returns its loss. The way forwards and
 * the way back are two models, so that the loss between them is plain code, which may search for an assignment.
 */
export async function prepareBackpropagation(
  { parameters, masks }: Scope,
  outputs: Readonly<Record<string, Value>>,
  options?: SessionOptions,
): Promise<(pass: Pass) => Promise<number>> {
  const seeds = new Map(Object.entries(outputs).map(([name, y]) => [y, input(`d:${name}`, y.shape)]));
  const trained = parameters.filter(({ update }) => !update).map(({ value }) => value);
  const gradients = differentiate(seeds, trained);
  const results: Record<string, Value> = {};
  for (const { name, value, update } of parameters) {
    const result = update ?? gradients.get(value);
    if (result) results[`next:${name}`] = result;
  }

  const carried = chooseCarried(Object.values(outputs), Object.values(results));
  const given = new Map(carried.map((value, i) => [value, `kept:${i}`]));
  const kept = Object.fromEntries([...given].map(([value, name]) => [name, value]));
  const forward = await openSession(writeOnnx({ outputs: { ...outputs, ...kept } }), options);
  const backward = await openSession(writeOnnx({ outputs: results, given }), options);

  keepFreedMemory();
  // The weights may be in shared memory, which each of the two runs would otherwise copy.
  const own = new Float32Array(countElements(parameters));
  const views = Object.fromEntries(viewParameters(parameters, own));

  return async ({ weights, inputs, random, lossOf, into }) => {
    own.set(weights);
    const feeds: Record<string, Tensor> = { ...views, ...inputs };
    const drawn = masks.map((mask) => (feeds[mask.value.name ?? ''] = drawMask(mask, random)));
    const computed = await forward.run(feeds);
    const { loss, gradients } = lossOf(computed);
    for (const name of Object.keys(outputs)) feeds[`d:${name}`] = gradients[name];
    const next = await backward.run({ ...feeds, ...computed });
    for (const [name, { data }] of viewParameters(parameters, into)) {
      if (`next:${name}` in next) data.set(next[`next:${name}`].data);
      else data.fill(0);
    }
    freeTensors([...drawn, ...Object.values(computed), ...Object.values(next)]);
    return loss;
  };
}

function drawMask({ value: { shape }, rate }: DropoutMask, random: () => number): Tensor {
  const data = new Float32Array(sizeOf(shape));
  const gain = 1 / (1 - rate);
  for (let i = 0; i < data.length; i++) data[i] = Number(random() >= rate) * gain;
  return { data, shape };
}
