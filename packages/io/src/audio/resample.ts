import { createRecycler, roundUp, type Hertz } from '@diarist/core';
import { createWorkspace } from '../kernel.js';
import { sliceBlocks, type Blocks } from './source.js';

/** The filter is a sinc under a Kaiser window, reaching this many periods of the lower rate to each side. */
const ZERO_CROSSINGS = 24;
/** About 77 dB of rejection. */
const BETA = 7.5;
/** Where the gain is a half, as a share of the lower rate's Nyquist frequency. */
const CUTOFF = 0.97;
/** Outputs that one call of the kernel's narrowest product makes. */
const PANEL = 8;

const filters = createRecycler<ReturnType<typeof createFilter>>();

/**
 * Converts a signal's sample rate, from output sample `from` on. `read` gives the input from any index on.
 *
 * Every `inputs` samples give `outputs`, so with one such cycle a row, filtering is a matrix product whose rows overlap.
 * Each panel of eight outputs is multiplied by only the inputs that it reaches.
 */
export async function* resample(read: (from: number) => Blocks, rates: { from: Hertz; to: Hertz }, from = 0) {
  if (rates.from === rates.to) {
    yield* read(from);
    return;
  }
  const divisor = gcd(rates.from, rates.to);
  const repeat = PANEL / gcd(rates.to / divisor, PANEL);
  const [inputs, outputs] = [(rates.from / divisor) * repeat, (rates.to / divisor) * repeat];
  const cycle = Math.floor(from / outputs);
  const { thing: design, release } = filters.take([inputs, outputs], () => createFilter(inputs, outputs));
  try {
    yield* sliceBlocks(filter(read, design, cycle * inputs), from - cycle * outputs);
  } finally {
    release();
  }
}

/** Room for some cycles of a filter, with its taps. */
function createFilter(inputs: number, outputs: number) {
  const ratio = inputs / outputs;
  const reach = Math.ceil(ZERO_CROSSINGS * Math.max(1, ratio));
  const depth = 2 * reach + Math.ceil(PANEL * ratio) + 1;
  const cycles = roundUp(Math.ceil(8192 / Math.max(inputs, outputs)), 4);
  const space = createWorkspace({
    input: [Float32Array, cycles * inputs + depth],
    taps: [Float32Array, depth * outputs],
    output: [Float32Array, cycles * outputs],
  });
  designTaps(space.taps, ratio, reach, depth);
  return { ...space, inputs, outputs, ratio, reach, depth, cycles };
}

async function* filter(read: (from: number) => Blocks, design: ReturnType<typeof createFilter>, origin: number) {
  const { kernel, input, taps, output, inputs, outputs, ratio, reach, depth, cycles } = design;
  input.fill(0);
  // `input[reach]` is the sample at `position`.
  let position = origin;
  let filled = Math.max(0, reach - origin);
  let onset = origin === 0 ? Infinity : 0;
  const run = (count: number) => {
    for (let first = 0; first < outputs; first += PANEL) {
      const samples = input.byteOffset + 4 * Math.floor(first * ratio);
      kernel.matmul(
        samples,
        inputs,
        1,
        taps.byteOffset + 4 * first * depth,
        PANEL,
        output.byteOffset + 4 * first,
        outputs,
        cycles,
        depth,
        PANEL,
      );
    }
    // Leading silence stays silent, with no ringing ahead of the first sound, so that it only shifts the result.
    if (onset === Infinity && input.some(Boolean)) onset = position - reach + input.findIndex(Boolean);
    output.fill(0, 0, Math.max(0, Math.ceil(((onset - position) * outputs) / inputs)));
    input.copyWithin(0, cycles * inputs);
    filled -= cycles * inputs;
    position += cycles * inputs;
    return output.subarray(0, count);
  };

  for await (const block of read(Math.max(0, origin - reach))) {
    for (let at = 0; at < block.length;) {
      const part = block.subarray(at, at + input.length - filled);
      input.set(part, filled);
      filled += part.length;
      at += part.length;
      if (filled === input.length) yield run(output.length);
    }
  }
  while (filled > reach) {
    input.fill(0, filled);
    yield run(Math.floor(((filled - reach) * outputs) / inputs));
  }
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
