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

/** A WebAssembly module, compiled on first use. Its memory never grows, so views of it stay valid. */
export interface Kernel<Exports> {
  /** A private workspace, for work that lasts. The garbage collector frees it. */
  readonly create: <L extends Layout>(layout: L) => Workspace<Exports, L>;
  /** A workspace that is valid until the next is borrowed, for short synchronous work that could not pay for its own. */
  readonly borrow: <L extends Layout>(layout: L) => Workspace<Exports, L>;
}

/** The compiler's own constants live below this address. */
const FIRST_ADDRESS = 4096;
const PAGE = 65536;
/** After each array, so that a vector may be read or written across its end. */
const PADDING = 128;
const MOST_BYTES = 2 ** 31;
/** Memory is lent from one block, which is replaced when it is too small. A larger one than this is not kept. */
const MOST_KEPT = 2 ** 24;

/** Prepares a module, given in base 64. */
export function defineKernel<Exports>(base64: string): Kernel<Exports> {
  let module: WebAssembly.Module | undefined;
  let lent: ReturnType<typeof instantiate> | undefined;

  const instantiate = (size: number) => {
    if (size > MOST_BYTES) throw new DiaristError('This step would need over 2 GiB.');
    module ??= new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
    const memory = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE) });
    return { kernel: new WebAssembly.Instance(module, { env: { memory } }).exports, buffer: memory.buffer };
  };
  const lend = (size: number) => {
    if (size > MOST_KEPT) return instantiate(size);
    if (lent && lent.buffer.byteLength >= size) new Uint8Array(lent.buffer).fill(0, FIRST_ADDRESS, size);
    else lent = instantiate(Math.max(2 * size, MOST_KEPT / 16));
    return lent;
  };
  const arrange = <L extends Layout>(layout: L, provide: typeof instantiate) => {
    let size = FIRST_ADDRESS;
    const addresses = Object.values(layout).map(([type, length]) => {
      const address = size;
      size += roundUp(length * type.BYTES_PER_ELEMENT + PADDING, 64);
      return address;
    });
    const { kernel, buffer } = provide(size);
    const arrays = Object.entries(layout).map(([name, [type, length]], i) => [
      name,
      new type(buffer, addresses[i], length),
    ]);
    return { kernel, ...Object.fromEntries(arrays) } as Workspace<Exports, L>;
  };
  return { create: (layout) => arrange(layout, instantiate), borrow: (layout) => arrange(layout, lend) };
}

/** The least multiple of `step` that is at least `value`. */
export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}
