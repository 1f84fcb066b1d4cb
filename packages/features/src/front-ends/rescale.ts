import type { Frames } from '@diarist/core';

/** The least and the greatest of some values. */
export function extremes(values: Float32Array): [number, number] {
  let [least, most] = [Infinity, -Infinity];
  for (let i = 0; i < values.length; i++) {
    if (values[i] < least) least = values[i];
    if (values[i] > most) most = values[i];
  }
  return [least, most];
}

/** Keeps each value between two bounds, and then multiplies it and adds to it, in place. */
export function rescale(frames: Frames, gain: number, offset: number, [least, most] = [-Infinity, Infinity]): Frames {
  const { data } = frames;
  for (let i = 0; i < data.length; i++)
    data[i] = (data[i] < least ? least : data[i] > most ? most : data[i]) * gain + offset;
  return frames;
}
