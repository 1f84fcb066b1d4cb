import {
  concatenate,
  ConfigError,
  InputError,
  messageOf,
  windowOf,
  type Audio,
  type Context,
  type Frames,
  type Seconds,
  type StageFunction,
  type Tensor,
} from '@diarist/core';
import { fetchWeights, loadModel, providerOption, readWeights, type Weights } from '@diarist/nn';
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

  const length = Math.round(window * audio.sampleRate);
  const pieces: Tensor[] = [];
  let [buffer, filled] = [new Float32Array(length), 0];
  const flush = async () => {
    pieces.push(await encode(windowOf(audio, pieces.length * window, buffer, length)));
    await context.progress(
      'encoding',
      audio.duration ? Math.min(1, (pieces.length * window) / audio.duration) : undefined,
    );
  };
  for await (const block of audio.blocks()) {
    for (let at = 0; at < block.length;) {
      const part = block.subarray(at, at + length - filled);
      buffer.set(part, filled);
      [filled, at] = [filled + part.length, at + part.length];
      if (filled < length) break;
      await flush();
      [buffer, filled] = [new Float32Array(length), 0];
    }
  }
  const windows = pieces.length + filled / length;
  if (filled > 0 || pieces.length === 0) await flush();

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
