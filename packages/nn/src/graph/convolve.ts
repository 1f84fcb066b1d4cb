import { matmul, mul, sum } from './arithmetic.js';
import { concat, expand, pad, permute, reshape, slice, swap } from './arrange.js';
import { apply, type Value } from './value.js';

/** The geometry of a convolution, with a number for each axis after the channels. */
export interface Geometry {
  readonly strides?: readonly number[];
  /** Zeros on both sides. */
  readonly padding?: readonly number[];
  readonly groups?: number;
}

/**
 * Convolves `[batch, channels, ...]` with `[filters, channels, ...]`. It has a gradient for two axes and one group.
 */
export function convolve(x: Value, weight: Value, bias: Value | undefined, geometry: Geometry = {}): Value {
  const [filters, , ...kernel] = weight.shape;
  const { strides = kernel.map(() => 1), padding = kernel.map(() => 0), groups = 1 } = geometry;
  const room = kernel.map((size, i) => x.shape[i + 2] + 2 * padding[i] - size);
  const plane = room.map((length, i) => Math.floor(length / strides[i]) + 1);
  const attributes = { strides, pads: [...padding, ...padding], group: groups };

  const rule = (dy: Value) => {
    const leftOver = room.map((length, i) => length % strides[i]);
    const dx = apply('ConvTranspose', [dy, weight], x.shape, {
      attributes: { ...attributes, output_padding: leftOver },
    });
    const [batch, channels] = x.shape;
    const rows = reshape(dy, [batch, filters, plane[0] * plane[1]]);
    // The input as each column of the kernel sees it is stacked as channels, so each row of the kernel is one product.
    const padded = pad(x, [0, 0, ...padding], [0, 0, ...padding]);
    const columns = Array.from({ length: kernel[1] }, (_, j) => slice(padded, 3, j, plane[1], strides[1]));
    const stacked = concat(columns, 1);
    const products = Array.from({ length: kernel[0] }, (_, i) => {
      const seen = reshape(slice(stacked, 2, i, plane[0], strides[0]), rows.shape.with(1, stacked.shape[1]));
      return sum(matmul(rows, swap(seen)), [0]);
    });
    const dWeight = permute(reshape(concat(products, 0), [kernel[0], filters, kernel[1], channels]), [1, 3, 0, 2]);
    return [dx, dWeight, reshape(sum(sum(rows, [2]), [0]), [filters])];
  };
  return apply('Conv', bias ? [x, weight, bias] : [x, weight], [x.shape[0], filters, ...plane], {
    attributes,
    rule: kernel.length === 2 && groups === 1 ? rule : undefined,
  });
}

/** The means of tiles of `[batch, channels, height, width]`. What is left at the far edges is dropped. */
export function averageTiles(x: Value, tile: readonly number[]): Value {
  const [batch, channels, ...plane] = x.shape;
  const [rows, columns] = plane.map((length, i) => Math.floor(length / tile[i]));
  return apply('AveragePool', [x], [batch, channels, rows, columns], {
    attributes: { kernel_shape: tile, strides: tile },
    rule(dy) {
      const shares = reshape(mul(dy, 1 / (tile[0] * tile[1])), [batch, channels, rows, 1, columns, 1]);
      const tiles = expand(shares, [batch, channels, rows, tile[0], columns, tile[1]]);
      const whole = reshape(tiles, [batch, channels, rows * tile[0], columns * tile[1]]);
      return [pad(whole, [0, 0, 0, 0], [0, 0, plane[0] % tile[0], plane[1] % tile[1]])];
    },
  });
}
