import type { Tensor } from '@diarist/core';

/**
 * Frees tensors that own their memory, and leaves them empty. Left to the garbage collector, each 64 MiB of them would
 * cost a collection of the whole heap, and new pages from the system.
 */
export function freeTensors(tensors: readonly Tensor[]): void {
  // What is sent to a closed port is dropped at once. From Node 21 on, `buffer.transfer(0)` does the same.
  const { port1: nowhere } = new MessageChannel();
  nowhere.close();
  nowhere.postMessage(undefined, [...new Set(tensors.map(({ data }) => data.buffer as ArrayBuffer))]);
}

/** Just under the largest block that glibc learns from, in floats. */
const LARGE_BLOCK = 31 * 2 ** 18;

/**
 * Makes the allocator keep what is freed. glibc gives it back to the system beyond twice the largest block that it has
 * seen freed, and to map those pages again for each pass can take longer than the pass. The block here is never touched.
 */
export function keepFreedMemory(): void {
  freeTensors([{ data: new Float32Array(LARGE_BLOCK), shape: [LARGE_BLOCK] }]);
}
