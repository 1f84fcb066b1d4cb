import { InputError } from './errors.js';
import { wasm } from './generated/wasm.js';
import { defineKernel, roundUp } from './kernel.js';
import type { MatmulKernel } from './multiply.js';
import { createRecycler } from './recycler.js';
import type { Hertz } from './units.js';

/** The filter is a sinc under a Kaiser window, reaching this many periods of the lower rate to each side. */
const ZERO_CROSSINGS = 24;
/** About 77 dB of rejection. */
const BETA = 7.5;
/** Where the gain is a half, as a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.97;
/** Outputs that one call of the kernel's narrowest product makes. */
const PANEL = 8;
/** Samples filtered at once. Each block that comes of them costs its readers a little, and a short read pays for a whole one. */
const BUFFER = 1 << 15;
const RATES: readonly [Hertz, Hertz] = [2000, 768000];

const { create: createWorkspace } = defineKernel<MatmulKernel>(wasm);
const filters = createRecycler<ReturnType<typeof createFilter>>();

/** Refuses a sample rate that no audio has. */
export function checkRate(rate: Hertz): void {
  if (!(Number.isInteger(rate) && rate >= RATES[0] && rate <= RATES[1]))
    throw new InputError(`a sample rate of ${rate} Hz is not a whole number from ${RATES.join(' to ')}.`);
}

/**
 * Converts a signal's sample rate. Each block that it gives is valid until the next.
 *
 * Every `inputs` samples give `outputs`, so with one such cycle a row, filtering is a matrix product whose rows overlap.
 * Each panel of eight outputs is multiplied by only the inputs that it reaches.
 */
export class Resampler {
  /** The index of the first input sample that it must be given. */
  readonly first: number;
  /** Ends its use, and lets the next resampler have its filter. */
  readonly release: () => void;
  private readonly filter;
  /** The index of the input sample that lies `reach` into the buffer, and of the first one that is not zero. */
  private position: number;
  private onset: number;
  private filled: number;
  /** The outputs of this buffer that have been given, or are not wanted. */
  private given: number;

  /** Its output starts with sample `from`. */
  constructor(rates: { from: Hertz; to: Hertz }, from = 0) {
    const divisor = gcd(rates.from, rates.to);
    const repeat = PANEL / gcd(rates.to / divisor, PANEL);
    const [inputs, outputs] = [(rates.from / divisor) * repeat, (rates.to / divisor) * repeat];
    ({ thing: this.filter, release: this.release } = filters.take([inputs, outputs], () =>
      createFilter(inputs, outputs),
    ));
    const { input, reach } = this.filter;
    input.fill(0);
    this.position = Math.floor(from / outputs) * inputs;
    this.first = Math.max(0, this.position - reach);
    this.onset = this.position === 0 ? Infinity : 0;
    this.filled = Math.max(0, reach - this.position);
    this.given = from % outputs;
  }

  /** Takes the next samples, and gives the output of each buffer that they fill. */
  *push(block: Float32Array): Generator<Float32Array> {
    const { input, output, reach } = this.filter;
    const sound = this.onset === Infinity ? block.findIndex(Boolean) : -1;
    if (sound >= 0) this.onset = this.position - reach + this.filled + sound;
    for (let at = 0; at < block.length;) {
      const part = block.subarray(at, at + input.length - this.filled);
      input.set(part, this.filled);
      this.filled += part.length;
      at += part.length;
      if (this.filled === input.length) yield this.empty(output.length);
    }
  }

  /** Gives at once all the output that no later sample bears on. It lags the input by 12 ms at most. */
  flush(): Float32Array {
    const { reach, ratio } = this.filter;
    return this.give(Math.floor((this.filled - 2 * reach) / ratio));
  }

  /** Gives the rest, when the signal has ended. */
  *finish(): Generator<Float32Array> {
    const { input, inputs, outputs, reach } = this.filter;
    while (this.filled > reach) {
      input.fill(0, this.filled);
      yield this.empty(Math.floor(((this.filled - reach) * outputs) / inputs));
    }
  }

  /** Gives the buffer's outputs up to an index, and moves on to the next buffer. */
  private empty(end: number): Float32Array {
    const { input, inputs, cycles } = this.filter;
    const block = this.give(end);
    input.copyWithin(0, cycles * inputs);
    this.filled -= cycles * inputs;
    this.position += cycles * inputs;
    this.given = 0;
    return block;
  }

  private give(wanted: number): Float32Array {
    const { kernel, input, taps, output, inputs, outputs, ratio, depth } = this.filter;
    const [start, end] = [this.given, Math.max(this.given, Math.min(wanted, output.length))];
    // A product is made four rows at a time.
    const cycle = Math.floor(start / outputs / 4) * 4;
    for (let first = 0; first < outputs; first += PANEL) {
      kernel.matmul(
        input.byteOffset + 4 * (cycle * inputs + Math.floor(first * ratio)),
        inputs,
        1,
        taps.byteOffset + 4 * first * depth,
        PANEL,
        output.byteOffset + 4 * (cycle * outputs + first),
        outputs,
        Math.ceil(end / outputs) - cycle,
        depth,
        PANEL,
      );
    }
    // Leading silence stays silent, with no ringing ahead of the first sound, so that it only shifts the result.
    output.fill(0, 0, Math.max(0, Math.ceil(((this.onset - this.position) * outputs) / inputs)));
    this.given = end;
    return output.subarray(start, end);
  }
}

/** Room for some cycles of a filter, with its taps. */
function createFilter(inputs: number, outputs: number) {
  const ratio = inputs / outputs;
  const reach = Math.ceil(ZERO_CROSSINGS * Math.max(1, ratio));
  const depth = 2 * reach + Math.ceil(PANEL * ratio) + 1;
  const cycles = roundUp(Math.ceil(BUFFER / Math.max(inputs, outputs)), 4);
  const space = createWorkspace({
    input: [Float32Array, cycles * inputs + depth],
    taps: [Float32Array, depth * outputs],
    output: [Float32Array, cycles * outputs],
  });
  designTaps(space.taps, ratio, reach, depth);
  return { ...space, inputs, outputs, ratio, reach, depth, cycles };
}

/** For each panel, `depth` rows of eight taps. Each output's taps add up to 1. */
function designTaps(taps: Float32Array, ratio: number, reach: number, depth: number): void {
  const band = (Math.PI * CUTOFF) / Math.max(1, ratio);
  for (let output = 0; output < taps.length / depth; output++) {
    const first = output - (output % PANEL);
    const centre = reach + output * ratio - Math.floor(first * ratio);
    const base = first * depth + output - first;
    let sum = 0;
    for (let k = 0; k < depth; k++) {
      const x = k - centre;
      if (Math.abs(x) >= reach) continue;
      const sinc = x === 0 ? 1 : Math.sin(band * x) / (band * x);
      sum += taps[base + k * PANEL] = sinc * besselI0(BETA * Math.sqrt(1 - (x / reach) ** 2));
    }
    for (let k = 0; k < depth; k++) taps[base + k * PANEL] /= sum;
  }
}

function besselI0(x: number): number {
  let sum = 1;
  for (let k = 1, term = 1; term > 1e-8 * sum; k++) sum += term *= (x * x) / (4 * k * k);
  return sum;
}

function gcd(a: number, b: number): number {
  return b === 0 ? a : gcd(b, a % b);
}
