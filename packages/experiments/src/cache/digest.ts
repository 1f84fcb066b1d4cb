import { createHash } from 'node:crypto';

/** The SHA-256 of bytes, or of plain data as JSON, in hexadecimal. */
export function digest(data: unknown): string {
  const bytes = ArrayBuffer.isView(data) ? (data as Uint8Array) : JSON.stringify(data);
  return createHash('sha256').update(bytes).digest('hex');
}

/** The first 96 bits of that, which names of files and checkpoints hold. */
export const shortDigest = (data: unknown) => digest(data).slice(0, 24);
