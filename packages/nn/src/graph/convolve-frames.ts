import { add, affine, matmul, sum } from './arithmetic.js';
import { concat, countRuns, gather, pad, permute, reshape, split, swap, type Taps } from './arrange.js';
import { withRule, type Value } from './value.js';

/** The most elements that are unfolded at once, so that they are still in the processor's cache for their product. */
const BLOCK = 2 ** 19;

/** `affine` over `unfold`, for a batch of a known size. It copies less on onnxruntime, and has a gradient with any stride. */
export function convolveFrames(x: Value, weight: Value, bias: Value, geometry: Taps): Value {
  const { taps, dilation = 1, stride = 1 } = geometry;
  const [[batch, time, width], [outputs]] = [x.shape, weight.shape];
  const count = countRuns(time, geometry);
  /** For each frame of each example, the rows of a matrix that its taps meet, side by side. They come in blocks. */
  const unfoldRows = (rows: Value, frames: number, rowAt: (example: number, frame: number, tap: number) => number) => {
    const [all, columns] = [batch * frames, taps * rows.shape[1]];
    const size = Math.ceil(all / Math.ceil((all * columns) / BLOCK));
    return Array.from({ length: Math.ceil(all / size) }, (_, block) => {
      const indices = [];
      for (let row = block * size; row < Math.min(all, (block + 1) * size); row++)
        for (let tap = 0; tap < taps; tap++) indices.push(rowAt(Math.floor(row / frames), row % frames, tap));
      return reshape(gather(rows, indices), [indices.length / taps, columns]);
    });
  };
  const unfoldInput = () =>
    unfoldRows(reshape(x, [batch * time, width]), count, (i, t, tap) => i * time + t * stride + tap * dilation);

  const rule = (dy: Value) => {
    const zeros = batch * count;
    const met = unfoldRows(pad(dy, [0, 0], [1, 0]), time, (i, t, tap) => {
      const run = (t - tap * dilation) / stride;
      return Number.isInteger(run) && run >= 0 && run < count ? i * count + run : zeros;
    });
    const byTap = reshape(permute(reshape(weight, [outputs, taps, width]), [1, 0, 2]), [taps * outputs, width]);
    const seen = unfoldInput();
    const parts = split(dy, 0, seen.map(({ shape }) => shape[0])); // prettier-ignore
    return [
      reshape(concat(met.map((block) => matmul(block, byTap)), 0), x.shape), // prettier-ignore
      seen.map((block, i) => matmul(swap(parts[i]), block)).reduce((total, share) => add(total, share)),
      reshape(sum(dy, [0]), bias.shape),
    ];
  };
  const y = concat(unfoldInput().map((block) => affine(block, weight, bias)), 0); // prettier-ignore
  return reshape(withRule(y, [x, weight, bias], rule), [batch, count, outputs]);
}
