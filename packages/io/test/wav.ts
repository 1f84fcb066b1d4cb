/** Ways to write a WAV file. */
export interface WavStyle {
  readonly rate?: number;
  readonly bits?: number;
  readonly floating?: boolean;
  readonly extensible?: boolean;
  readonly rf64?: boolean;
  readonly bigEndian?: boolean;
  /** Chunks to put before and after the samples. */
  readonly extra?: Buffer;
  /** What the header claims, in place of the true sizes. */
  readonly riffSize?: number;
  readonly dataSize?: number;
}

const { round, min, max } = Math;

/** Little-endian fields, each as its size in bytes and its value. */
function fields(...parts: [number, number][]): Buffer {
  return Buffer.concat(parts.map(([size, value]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, size)));
}

export function chunk(name: string, body: Buffer, { size = body.length, padded = true } = {}): Buffer {
  return Buffer.concat([Buffer.from(name), fields([4, size]), body, Buffer.alloc(padded ? body.length % 2 : 0)]);
}

export function wav(channels: readonly Float32Array[], style: WavStyle = {}): Buffer {
  const { rate = 16000, bits = 16, floating, extensible, rf64, extra = Buffer.alloc(0) } = style;
  const [size, count, scale] = [bits / 8, channels.length, 2 ** (bits - 1)];
  const data = Buffer.alloc(channels[0].length * count * size);
  for (let n = 0; n * size < data.length; n++) {
    const sample = channels[n % count][(n / count) | 0];
    const whole = max(-scale, min(scale - 1, round(sample * scale)));
    if (floating) data[bits === 32 ? 'writeFloatLE' : 'writeDoubleLE'](sample, n * size);
    else if (bits === 8) data[n] = whole + 128;
    else data.writeIntLE(whole, n * size, size);
  }
  const tag = floating ? 3 : 1;
  const plain = fields(
    [2, extensible ? 0xfffe : tag],
    [2, count],
    [4, rate],
    [4, rate * count * size],
    [2, count * size],
    [2, bits],
  );
  const format = extensible ? Buffer.concat([plain, fields([2, 22], [2, bits], [4, 0], [8, tag], [8, 0])]) : plain;
  const unknown = rf64 ? 0xffffffff : undefined;
  const body = Buffer.concat([
    Buffer.from('WAVE'),
    ...(rf64 ? [chunk('ds64', fields([8, 0], [8, data.length], [8, 0], [4, 0]))] : []),
    chunk('fmt ', format),
    extra,
    chunk('data', data, { size: style.dataSize ?? unknown }),
    extra,
  ]);
  const file = chunk(rf64 ? 'RF64' : 'RIFF', body, { size: style.riffSize ?? unknown });
  if (!style.bigEndian) return file;
  const start = file.length - data.length;
  const widths = [-4, 4, -8, 4, 2, 2, 4, 4, 2, 2, ...(extensible ? [2, 2, 4, 2, -14] : []), -4, 4];
  // A negative width is of text, which has no byte order.
  widths.reduce((at, width) => (file.subarray(at, Math.max(at, at + width)).reverse(), at + Math.abs(width)), 0);
  for (let at = start; at < file.length; at += size) file.subarray(at, at + size).reverse();
  return file.fill('X', 3, 4);
}
