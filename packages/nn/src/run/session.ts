import { DiaristError, messageOf, type Tensor } from '@diarist/core';
import type * as Ort from 'onnxruntime-node';
import { loadRuntime } from '../host/node.js';

/** How to run a model. */
export interface SessionOptions {
  /** One of onnxruntime's execution providers, such as `cpu`, `cuda`, `coreml`, `dml` or `webgpu`. */
  readonly provider?: string;
  readonly threads?: number;
}

/** Tensors by the names that a model gives them. */
export type Tensors = Readonly<Record<string, Tensor>>;

/** A model that is ready to run. */
export interface Session {
  /** Its inputs, in order. An axis of any length is named. */
  readonly inputs: readonly { readonly name: string; readonly shape: readonly (number | string)[] }[];
  readonly outputs: readonly string[];
  /** Runs it. Tensors that it has no input for are left out. */
  run(inputs: Tensors): Promise<Tensors>;
}

/** Fails, with the command that mends it, unless onnxruntime-node is installed. */
export function checkRuntime(): void {
  loadRuntime();
}

/** Opens a model, from its bytes or its path, in this thread. A run blocks the thread until it ends. */
export async function openSession(model: Uint8Array | string, options: SessionOptions = {}): Promise<Session> {
  const { provider = 'cpu', threads = 1 } = options;
  const ort = loadRuntime();
  const explain = (error: unknown): never => {
    const where = typeof model === 'string' ? `${model}: ` : '';
    throw new DiaristError(`${where}onnxruntime cannot run the model on "${provider}": ${messageOf(error).trim()}`);
  };
  const session = await ort.InferenceSession.create(model as Uint8Array, {
    executionProviders: [provider],
    intraOpNumThreads: threads,
    logSeverityLevel: 4,
    extra: {
      session: {
        // Spinning threads take the cores from the work between two runs.
        intra_op: { allow_spinning: '0' },
        // Without it, a quantised model's sums overflow on x86 processors that lack VNNI.
        x64quantprecision: '1',
      },
      // On the processor that operator is six times as slow as the two that it stands for.
      optimization: { disable_specified_optimizers: provider === 'cpu' ? 'SkipLayerNormFusion' : '' },
    },
  }).catch(explain);
  return {
    inputs: session.inputMetadata.map((input) => ({ name: input.name, shape: input.isTensor ? input.shape : [] })),
    outputs: session.outputNames,
    async run(inputs) {
      const feeds: Record<string, Ort.Tensor> = {};
      for (const name of session.inputNames) {
        const { data, shape } = inputs[name];
        // onnxruntime-node cannot read shared memory.
        feeds[name] = new ort.Tensor(data.buffer instanceof SharedArrayBuffer ? data.slice() : data, shape);
      }
      const results = await session.run(feeds).catch(explain);
      return Object.fromEntries(
        Object.entries(results).map(([name, { data, dims }]) => [name, { data: data as Float32Array, shape: dims }]),
      );
    },
  };
}
