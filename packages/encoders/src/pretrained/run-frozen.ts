import {
  concatenate,
  ConfigError,
  cutWindows,
  InputError,
  messageOf,
  progressThrough,
  windowOf,
  type Audio,
  type Context,
  type Frames,
  type Seconds,
  type StageFunction,
  type Tensor,
} from '@diarist/core';
import {
  fetchWeights,
  loadModel,
  providerOption,
  quantize,
  readWeights,
  writeOnnx,
  type Value,
  type Weights,
} from '@diarist/nn';
import * as z from 'zod';

/** The options of every pretrained encoder. */
export const frozenOptions = {
  window: z
    .number()
    .min(0.5)
    .max(30)
    .default(10)
    .describe('Audio is encoded in pieces of this many seconds. The last is padded.'),
  provider: providerOption,
};

/** The option of an encoder whose graph is built here. */
export const precisionOption = z
  .enum(['float32', 'int8'])
  .default('float32')
  .describe('`int8` runs the linear layers in integers, which is faster and less exact.');

/** An encoder's graph as an ONNX model, at a precision. */
export function exportEncoder(
  output: Value,
  weights: Weights,
  precision: z.output<typeof precisionOption>,
): Uint8Array {
  return writeOnnx({ outputs: { frames: precision === 'int8' ? quantize(output, weights) : output }, weights });
}

/** A pretrained encoder: a front end, and a model with one input, whose first output is `[1, time, width]`. */
export interface FrozenEncoder {
  readonly path: string;
  readonly window: Seconds;
  readonly provider: string;
  readonly features: StageFunction<Audio, Frames>;
  /** For a file of weights: the ONNX model for inputs of a shape. It must depend only on those and on `settings`. */
  readonly build?: (
    file: { weights: Weights; metadata: Readonly<Record<string, unknown>> },
    shape: readonly number[],
  ) => Uint8Array;
  readonly settings?: unknown;
  /** Lays a window's frames out as the model's input. By default `[1, time, width]`. */
  readonly arrange?: (frames: Tensor) => Tensor;
}

/** Encodes audio window by window. A window's frames share its time evenly. */
export async function runFrozen(audio: Audio, encoder: FrozenEncoder, context: Context): Promise<Frames> {
  const {
    window,
    provider,
    features,
    build,
    arrange = ({ data, shape }: Tensor) => ({ data, shape: [1, ...shape] }),
  } = encoder;
  const path = await fetchWeights(encoder.path, context);
  const encode = async (piece: Audio): Promise<Tensor> => {
    const input = arrange(await context.call(features, piece));
    const make = async (builder: NonNullable<typeof build>) => {
      try {
        return builder(await readWeights(path), input.shape);
      } catch (error) {
        throw error instanceof ConfigError ? error : new InputError(`${path}: ${messageOf(error)}`);
      }
    };
    const source = { path, provider, settings: [encoder.settings, input.shape], build: build && (() => make(build)) };
    const session = await loadModel(source, audio, context);
    if (session.inputs.length !== 1)
      throw new InputError(`${path}: an encoder has one input, not ${session.inputs.length}.`);
    const output = (await session.run({ [session.inputs[0].name]: input }))[session.outputs[0]];
    if (output.shape.length === 3 && output.data instanceof Float32Array) return output;
    throw new InputError(
      `${path}: its first output is [${String(output.shape)}], not [batch, time, width] in float32.`,
    );
  };

  const pieces: Tensor[] = [];
  for await (const piece of cutWindows(audio, { window, hop: window, step: window }, true)) {
    pieces.push(await encode(piece));
    await progressThrough(audio, 'encoding', pieces.length * window, context);
  }
  const windows = Math.min(pieces.length, (audio.duration ?? Infinity) / window);
  // Even no frames have a width, which only the model knows.
  if (pieces.length === 0)
    pieces.push(await encode(windowOf(audio, 0, new Float32Array(), Math.round(window * audio.sampleRate))));

  const [, frames, width] = pieces[0].shape;
  const count = Math.ceil(windows * frames - 1e-6);
  const data = pieces.length > 1 ? concatenate(Float32Array, pieces.map((piece) => piece.data)) : pieces[0].data; // prettier-ignore
  return {
    data: data.subarray(0, count * width),
    shape: [count, width],
    start: window / frames / 2,
    step: window / frames,
  };
}
