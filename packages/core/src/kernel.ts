import { DiaristError } from './errors.js';
import type { NumberArray } from './tensor.js';

/** The class of a typed array. */
export interface ArrayClass<T extends NumberArray = NumberArray> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  readonly BYTES_PER_ELEMENT: number;
}

/** The arrays that a kernel works on: each one's class and length. */
export type Layout = Readonly<Record<string, readonly [ArrayClass, number]>>;

/** A kernel's functions, and zeroed arrays in its memory. An array's address is its `byteOffset`. */
export type Workspace<Exports, L extends Layout> = { readonly kernel: Exports } & {
  readonly [Name in keyof L]: L[Name][0] extends ArrayClass<infer T> ? T : never;
};

/** The compiler's own constants live below this address. */
const FIRST_ADDRESS = 4096;
const PAGE = 65536;
/** After each array, so that a vector may be read or written across its end. */
const PADDING = 128;
const MAX_BYTES = 2 ** 31;

/**
 * Prepares a WebAssembly module, given in base 64, to be compiled on first use. Each call of the result makes a private
 * workspace of a fixed size, so that runs share no state, views stay valid, and the garbage collector frees it.
 */
export function defineKernel<Exports>(base64: string): <L extends Layout>(layout: L) => Workspace<Exports, L> {
  let module: WebAssembly.Module | undefined;
  return <L extends Layout>(layout: L) => {
    module ??= new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
    let size = FIRST_ADDRESS;
    const placed = Object.entries(layout).map(([name, [type, length]]) => {
      const address = size;
      size += roundUp(length * type.BYTES_PER_ELEMENT + PADDING, 64);
      return { name, type, length, address };
    });
    if (size > MAX_BYTES) throw new DiaristError('This step would need over 2 GiB. Split the recording.');
    const memory = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE) });
    const arrays = placed.map(({ name, type, length, address }) => [name, new type(memory.buffer, address, length)]);
    const kernel = new WebAssembly.Instance(module, { env: { memory } }).exports;
    return { kernel, ...Object.fromEntries(arrays) } as Workspace<Exports, L>;
  };
}

/** The least multiple of `step` that is at least `value`. */
export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}
