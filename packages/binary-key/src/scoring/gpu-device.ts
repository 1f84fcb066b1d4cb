import { ConfigError, messageOf } from '@diarist/core';
import type * as GpuJs from 'gpu.js';

/** A GPU that gpu.js can reach through WebGPU. */
export interface GpuDevice {
  readonly library: typeof GpuJs;
  /** The adapter's own description. */
  readonly name: string;
}

interface Adapter {
  readonly info: { isFallbackAdapter?: boolean; device: string; description: string; vendor: string };
}
interface Host {
  navigator?: { gpu?: { requestAdapter(): Promise<Adapter | null> } };
}

const SOFTWARE = /llvmpipe|lavapipe|swiftshader|basic render|warp/i;

/** gpu.js falls back to the processor without a word, so the adapter is asked first. */
async function findAdapter(): Promise<Adapter | null | undefined> {
  const host = globalThis as Host;
  if (!host.navigator?.gpu) {
    // Outside a browser gpu.js finds Dawn only as these globals.
    const { create, globals } = await import('webgpu');
    Object.assign(globalThis, globals);
    Object.assign((host.navigator ??= {}), { gpu: create([]) });
  }
  return host.navigator.gpu?.requestAdapter();
}

let adapter: ReturnType<typeof findAdapter> | undefined;

/** The GPU, or an error that says why there is none. A software adapter counts only if `software` says so. */
export async function openGpu(software = false): Promise<GpuDevice> {
  const missing = (error: unknown): never => {
    throw new ConfigError(
      `A GPU needs gpu.js and webgpu, which did not load (${messageOf(error).split('\n')[0]}). ` +
        'Install them with: npm install --ignore-scripts gpu.js webgpu',
    );
  };
  const { info } = (await (adapter ??= findAdapter()).catch(missing)) ?? {};
  if (!info) throw new ConfigError('There is no GPU: WebGPU found no adapter. Use the device "auto" or "cpu".');
  const name = info.description || info.device || info.vendor;
  if (!software && (info.isFallbackAdapter === true || SOFTWARE.test(`${info.device} ${name}`)))
    throw new ConfigError(
      `There is no GPU: WebGPU found only ${name}, which is software. Use the device "auto" or "cpu".`,
    );
  // It is CommonJS, whose exports some loaders put under `default`.
  const loaded: object = await import('gpu.js').catch(missing);
  return { library: ('default' in loaded ? loaded.default : loaded) as typeof GpuJs, name };
}
