import { closeSync, openSync, readSync } from 'node:fs';

/** Up to `length` bytes from a position in a file. */
export function readBytes(path: string, position: number, length: number): Buffer {
  const [bytes = Buffer.alloc(0)] = readChunks(path, Buffer.allocUnsafeSlow(length), position, position + length);
  return Buffer.from(bytes.buffer, 0, bytes.length);
}

/** Reads a part of a file into one buffer, over and over. The reads are synchronous, which is faster from a local disk. */
export function* readChunks(path: string, buffer: Uint8Array, start = 0, end = Infinity): Generator<Uint8Array> {
  const file = openSync(path, 'r');
  try {
    for (let at = start; at < end;) {
      const length = readSync(file, buffer, 0, Math.min(buffer.length, end - at), at);
      if (length === 0) return;
      at += length;
      yield buffer.subarray(0, length);
    }
  } finally {
    closeSync(file);
  }
}
