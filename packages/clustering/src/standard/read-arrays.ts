import { transpose, type Tensor } from '@diarist/core';

const latin1 = (bytes: Uint8Array) => new TextDecoder('latin1').decode(bytes);

/** The most that a PLDA or its transform may take, packed or not. Those of Kaldi and pyannote take under 3. */
export const MOST_PLDA_MEBIBYTES = 64;

/** The arrays of floats in NumPy's `.npz`, by name. */
export async function readNpz(bytes: Uint8Array): Promise<Partial<Record<string, Tensor>>> {
  const { unzipSync } = await import('fflate');
  let left = MOST_PLDA_MEBIBYTES * 2 ** 20;
  const filter = ({ size, originalSize }: { size: number; originalSize: number }) => {
    if ((left -= Math.max(size, originalSize)) < 0) throw new Error(`unpacked, it is over ${MOST_PLDA_MEBIBYTES} MiB`);
    return true;
  };
  return Object.fromEntries(
    Object.entries(unzipSync(bytes, { filter })).map(([name, npy]) => [name.slice(0, -4), readNpy(npy)]),
  );
}

/** The array in NumPy's `.npy`, if it is of float32 or float64. */
export function readNpy(bytes: Uint8Array): Tensor | undefined {
  const start = bytes.indexOf(10, 10) + 1;
  const header = /'descr': '<f([48])', 'fortran_order': (\w+), 'shape': \((.*?)\)/.exec(
    latin1(bytes.subarray(0, Math.min(start, 1024))),
  );
  if (!header) return undefined;
  const shape = header[3].match(/\d+/g)?.map(Number) ?? [];
  const data = floats(bytes, start, Number(header[1]), shape);
  return header[2] === 'True' && shape.length === 2 ? transpose({ data, shape: shape.toReversed() }) : { data, shape };
}

/** The vectors and matrices in one of Kaldi's files, binary or text, in order. */
export function readKaldi(bytes: Uint8Array): Tensor[] {
  const text = latin1(bytes);
  if (!text.startsWith('\0B')) {
    return [...text.matchAll(/\[([^[\]]*)\]/g)].map(([, body]) => {
      const data = Float32Array.from(body.trim().split(/\s+/), Number);
      if (!/^\s*\n/.test(body)) return { data, shape: [data.length] };
      const widths = body
        .trim()
        .split('\n')
        .map((line) => line.trim().split(/\s+/).length);
      if (widths.some((width) => width !== widths[0])) throw new Error('the rows of a matrix differ in length');
      return { data, shape: [widths.length, widths[0]] };
    });
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const arrays: Tensor[] = [];
  // A token gives the precision and the rank, and each size is a byte of 4 and an integer.
  const token = /(?:<Plda> )?([FD])([VM]) /y;
  token.lastIndex = 2;
  for (let found; (found = token.exec(text));) {
    const shape = (found[2] === 'V' ? [1] : [1, 6]).map((offset) => view.getInt32(token.lastIndex + offset, true));
    const [start, size] = [token.lastIndex + 5 * shape.length, found[1] === 'F' ? 4 : 8];
    const data = floats(bytes, start, size, shape);
    arrays.push({ data, shape });
    token.lastIndex = start + size * data.length;
  }
  return arrays;
}

/** The vectors in one of Kaldi's archives, binary or text, by their keys. A matrix of one row counts as a vector. */
export function readArk(bytes: Uint8Array): Map<string, Float32Array> {
  const vectors = new Map<string, Float32Array>();
  const utf8 = new TextDecoder();
  for (let at = 0; ;) {
    while (bytes[at] <= 32) at++;
    if (at >= bytes.length) return vectors;
    const space = bytes.indexOf(32, at);
    if (space < 0) throw new Error('it is cut short');
    const key = utf8.decode(bytes.subarray(at, space)).trim().normalize();
    const [, precision, rank] = /^\0B([FD])([VM]) /.exec(latin1(bytes.subarray(space + 1, space + 6))) ?? [];
    if (precision) {
      const [start, size] = [space + (rank === 'V' ? 11 : 16), precision === 'F' ? 4 : 8];
      if (start > bytes.length) throw new Error('it is cut short');
      const view = new DataView(bytes.buffer, bytes.byteOffset, start);
      if (rank === 'M' && view.getInt32(start - 9, true) !== 1) throw new Error(`"${key}" is a matrix, not a vector`);
      const data = floats(bytes, start, size, [view.getInt32(start - 4, true)]);
      vectors.set(key, data);
      at = start + size * data.length;
    } else {
      at = bytes.indexOf(93, space) + 1;
      const body = /^\s*\[([^]*)\]$/.exec(utf8.decode(bytes.subarray(space, at)))?.[1].trim();
      if (!body || body.includes('\n')) throw new Error('it is not an ark of vectors');
      vectors.set(key, Float32Array.from(body.split(/\s+/), Number));
    }
  }
}

function floats(bytes: Uint8Array, start: number, size: number, shape: readonly number[]): Float32Array {
  const end = start + size * shape.reduce((a, b) => a * b, 1);
  if (shape.some((length) => length < 0) || end > bytes.length) throw new Error('it is cut short');
  const { buffer } = new Uint8Array(bytes.subarray(start, end));
  return size === 4 ? new Float32Array(buffer) : Float32Array.from(new Float64Array(buffer));
}
