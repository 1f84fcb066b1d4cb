import {
  audioFromSamples,
  ConfigError,
  cosineBasis,
  createContext,
  roundUp,
  SAMPLE_RATE,
  transpose,
  type Audio,
  type Frames,
  type Seconds,
  type StageFunction,
} from '@diarist/core';
import type { Network, NetworkWiring } from '@diarist/diarizer';
import * as nn from '@diarist/nn';

/** A trained network of the task `speech` or `embedding`. */
export interface FrameModel {
  readonly network: StageFunction<NetworkWiring, Network>;
  readonly weights: nn.Weights;
  /** The length of audio that it was trained on. */
  readonly window: Seconds;
  /** How many cepstral coefficients of its input, from the first after the energy, follow its output in each frame. */
  readonly cepstra?: number;
}

/** Frames whose last so many columns are cepstra. */
export interface VoiceFrames extends Frames {
  readonly cepstra?: number;
}

/** A model that is compiled for so many frames of input at a time. */
export interface FrameNetwork {
  readonly chunk: number;
  readonly session: nn.WasmSession;
  readonly features: StageFunction<Audio, Frames>;
  /** Seconds between frames of the input, and of the output. */
  readonly steps: readonly [Seconds, Seconds];
  readonly margins: readonly [number, number];
  readonly width: number;
  /** How much audio its features are given before a frame, to settle. */
  readonly lead: Seconds;
}

/**
 * Compiles a model for about so many seconds at a time. Its session takes `features` and gives `frames`. The features come with their margins, unless it `carries`:
 * then each of its other outputs is an input of its next run, and its frames lag its features by the margin ahead.
 */
export async function compileFrames(
  { network, weights, window, cepstra = 0 }: FrameModel,
  seconds: Seconds,
  carries: boolean,
): Promise<FrameNetwork> {
  // It outlives the run that asks for it, so it must not depend on that run's signal.
  const context = createContext();
  const carried: nn.Value[] = [];
  const carry = (x: nn.Value, frames: number) => {
    const whole = nn.concat([nn.input(`carried${carried.length}`, x.shape.with(1, frames)), x], 1);
    carried.push(nn.slice(whole, 1, x.shape[1], frames));
    return whole;
  };
  const inputs: (Pick<FrameNetwork, 'features' | 'margins' | 'chunk'> & nn.Sequence)[] = [];
  const read: nn.Wiring['read'] = async (features, reading) => {
    const margins = reading?.margins ?? ([0, 0] as const);
    const { shape, step } = await context.call(features, audioFromSamples(new Float32Array(1600), SAMPLE_RATE));
    // The kernel works on four rows at a time.
    const chunk = roundUp(Math.max(1, Math.round(seconds / step)), 4);
    const value = nn.input('features', [1, carries ? chunk : margins[0] + chunk + margins[1], shape[1]]);
    inputs.push({ features, margins, chunk, value, step });
    return { value, step, carry: carries ? carry : undefined };
  };
  const { outputs, step } = await context.call(network, { scope: new nn.Scope(), read, classes: 1 });
  if (inputs.length !== 1) throw new ConfigError('A network that runs in WebAssembly must read one kind of features.');
  if (carries && carried.length === 0) throw new ConfigError('A stream needs networks whose encoder is a TDNN.');
  const [{ features, margins, chunk, value, step: inputStep }] = inputs;
  const own = () => (carries ? nn.slice(carry(value, margins[1]), 1, 0, chunk) : nn.slice(value, 1, margins[0], chunk));
  const frames =
    cepstra > 0 ? nn.concat([outputs.frames, meanCepstra(own(), outputs.frames.shape[1], cepstra)], 2) : outputs.frames;
  const others = Object.fromEntries(carried.map((x, i) => [`carried${i}`, x]));
  const session = nn.compileWasm({ outputs: { frames, ...others }, weights }, { precision: 'int16' });
  const lead = Math.ceil(Math.max(window, margins[0] * inputStep) / step) * step;
  return { session, chunk, features, margins, steps: [inputStep, step], width: nn.widthOf(frames), lead };
}

/** The discrete cosine transform of `[1, time, bands]`, averaged down to `count` frames. */
function meanCepstra(bands: nn.Value, count: number, coefficients: number): nn.Value {
  const [, time, width] = bands.shape;
  const group = time / count;
  const { data } = transpose(cosineBasis(width, 1, coefficients));
  const shape = [coefficients, group * width];
  const basis = new Float32Array(nn.sizeOf(shape)).map(
    (_, i) => data[Math.floor(i / shape[1]) * width + (i % width)] / group,
  );
  return nn.affine(nn.reshape(bands, [1, count, group * width]), nn.constant({ data: basis, shape }));
}
