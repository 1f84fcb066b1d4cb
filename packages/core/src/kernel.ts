import { DiaristError } from './errors.js';
import type { NumberArray } from './tensor.js';

/** A function of a kernel. Its arguments are addresses, sizes and other numbers. */
export type Procedure = (...values: (number | boolean)[]) => number;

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
    module ??= new WebAssembly.Module(toBytes(atob(base64)));
    const memory = new WebAssembly.Memory({ initial: Math.ceil(size / PAGE) });
    return { kernel: new WebAssembly.Instance(module, { env: { memory } }).exports, buffer: memory.buffer };
  };
  const lend = (size: number) => {
    if (size > MOST_KEPT) return instantiate(size);
    if (lent && lent.buffer.byteLength >= size) new Uint8Array(lent.buffer).fill(0, FIRST_ADDRESS, size);
    else lent = instantiate(Math.max(2 * size, MOST_KEPT / 16));
    return lent;
  };
  // Plain loops, since a scorer's run is over before anything here is optimised.
  const arrange = <L extends Layout>(layout: L, provide: typeof instantiate) => {
    let size = FIRST_ADDRESS;
    for (const name in layout) size += roomFor(layout[name]);
    const { kernel, buffer } = provide(size);
    const workspace: Record<string, unknown> = { kernel };
    let address = FIRST_ADDRESS;
    for (const name in layout) {
      workspace[name] = new layout[name][0](buffer, address, layout[name][1]);
      address += roomFor(layout[name]);
    }
    return workspace as Workspace<Exports, L>;
  };
  return { create: (layout) => arrange(layout, instantiate), borrow: (layout) => arrange(layout, lend) };
}

function roomFor(array: Layout[string]): number {
  return roundUp(array[1] * array[0].BYTES_PER_ELEMENT + PADDING, 64);
}

function toBytes(binary: string): Uint8Array<ArrayBuffer> {
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  return bytes;
}

/** The least multiple of `step` that is at least `value`. */
export function roundUp(value: number, step: number): number {
  return Math.ceil(value / step) * step;
}
