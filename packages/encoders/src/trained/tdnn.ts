import { ConfigError, defineStage, featuresKind, slot } from '@diarist/core';
import * as nn from '@diarist/nn';
import * as z from 'zod';

const size = z.int().min(8).max(2048).multipleOf(8);

/** A time-delay neural network with residual layers, perhaps behind convolutions: Kaldi's CNN-TDNN. */
export const tdnn = defineStage({
  name: 'tdnn',
  kind: nn.encoderKind,
  description:
    'A time-delay neural network (TDNN): a layer that halves the frame rate, or else 2-D convolutions, and then residual layers of 3 taps.',
  options: {
    width: size.default(160).describe("Each layer's width."),
    dilations: z
      .array(z.int().min(1).max(64))
      .max(32)
      .default([1, 2, 2])
      .describe("Frames between each residual layer's taps."),
    causalFrom: z
      .int()
      .min(1)
      .default(8)
      .describe('A layer of this dilation or more sees only the past, which bounds the look-ahead.'),
    convolutions: z
      .array(z.tuple([size, z.int().min(1).max(64)]))
      .max(8)
      .default([])
      .describe(
        "Each one's filters and stride in frequency. A filter covers 3 frames by a stride, the first's by two.",
      ),
    planes: z.int().min(1).max(16).default(1).describe('To them, the features are this many planes, side by side.'),
  },
  slots: { features: slot(featuresKind, 'The frames to read.') },
  async run({ scope: outer, read }, { width, dilations, causalFrom, convolutions, planes, features }) {
    const scope = outer.in('tdnn');
    const stride = convolutions.length > 0 ? 1 : 2;
    const ahead = dilations.map((dilation) => (dilation < causalFrom ? dilation : 0));
    const behind = dilations.map((dilation, i) => 2 * dilation - ahead[i]);
    const margin = (reaches: number[]) => reaches.reduce((sum, n) => sum + stride * n, convolutions.length || 1);
    const {
      value,
      step,
      carry = (x: nn.Value) => x,
    } = await read(features, { margins: [margin(behind), margin(ahead)] });
    const layer = (name: string, x: nn.Value, outputs: number, taps: nn.Taps) =>
      nn.relu(nn.timeDelay(scope.in(name), x, outputs, taps));

    // With a row for each patch of each frame, a convolution is a TDNN layer whose taps are a frame's patches apart.
    let [x, patches] = [value, 1];
    convolutions.forEach(([filters, bands], i) => {
      x = carry(x, 2);
      if (i === 0) [x, patches] = cutPatches(x, planes, bands);
      else [x, patches] = groupPatches(x, patches, bands);
      const [batch, time, all] = x.shape;
      const rows = nn.reshape(x, [batch, time * patches, all / patches]);
      const y = layer(`convolution${i}`, rows, filters, { taps: 3, dilation: patches });
      x = nn.reshape(y, [batch, time - 2, patches * filters]);
    });
    x =
      stride === 1
        ? nn.relu(nn.linear(scope.in('layer0'), x, width))
        : layer('layer0', carry(x, 2), width, { taps: 4, stride });
    dilations.forEach((dilation, i) => {
      x = carry(x, 2 * dilation);
      const y = layer(`layer${i + 1}`, x, width, { taps: 3, dilation });
      x = nn.add(y, nn.slice(x, 1, behind[i], y.shape[1]));
    });
    return { value: x, step: stride * step };
  },
});

/** Each frame as patches of two strides of all its planes, which overlap by half; and their number. */
function cutPatches(frames: nn.Value, planes: number, stride: number): [nn.Value, number] {
  const [batch, time, width] = frames.shape;
  const strides = width / (planes * stride);
  if (!Number.isInteger(strides))
    throw new ConfigError(`A convolution of tdnn cannot take ${width} features in groups of ${planes * stride}.`);
  const rows = nn.sizeOf([batch, time]);
  const byStride = nn.permute(nn.reshape(frames, [rows, planes, strides, stride]), [0, 2, 1, 3]);
  const patches = nn.unfold(nn.reshape(byStride, [rows, strides, planes * stride]), { taps: 2 });
  return [nn.reshape(patches, [batch, time, nn.sizeOf(patches.shape.slice(1))]), strides - 1];
}

/** Frames of patches, with zeros to fill the last group of `stride`; and the number of groups. */
function groupPatches(frames: nn.Value, patches: number, stride: number): [nn.Value, number] {
  const groups = Math.ceil(patches / stride);
  const missing = ((groups * stride - patches) * frames.shape[2]) / patches;
  return [nn.pad(frames, [0, 0, 0], [0, 0, missing]), groups];
}
