import { assign, InputError, type Tensor } from '@diarist/core';
import { borrowWorkspace } from './kernel.js';
import type { Sides } from './side.js';

const MOST_LABEL_PAIRS = 25e6;
/** Small enough to decide only between mappings that share the same time. */
const TIE_BREAK = 1e-9;

/** `[reference labels, hypothesis labels]`: for how long each two are active together. */
export function sharedTime({ reference, hypothesis }: Sides): Tensor<Float64Array> {
  const shape = [reference.labels.length, hypothesis.labels.length];
  if (shape[0] * shape[1] > MOST_LABEL_PAIRS) {
    throw new InputError(
      `A recording has ${shape.join(' and ')} labels. Their product can be at most ${MOST_LABEL_PAIRS}.`,
    );
  }
  const { kernel, cells, left, right } = borrowWorkspace({
    cells: [Float64Array, shape[0] * shape[1]],
    left: [Float64Array, reference.rows.length],
    right: [Float64Array, hypothesis.rows.length],
  });
  left.set(reference.rows);
  right.set(hypothesis.rows);
  // Two turns overlap if one starts inside the other, so each side looks ahead for the other's starts.
  kernel.addStartsInside(
    cells.byteOffset,
    left.byteOffset,
    left.byteLength,
    shape[1],
    right.byteOffset,
    right.byteLength,
    1,
    true,
  );
  kernel.addStartsInside(
    cells.byteOffset,
    right.byteOffset,
    right.byteLength,
    1,
    left.byteOffset,
    left.byteLength,
    shape[1],
    false,
  );
  return { data: cells.slice(), shape };
}

/** The hypothesis label of each reference label, or -1, with the scored time that each two labels share. */
export interface Mapping {
  readonly partners: Int32Array;
  readonly shared: Tensor<Float64Array>;
}

/** The one-to-one mapping under which labels share the most time `over` some turns. Among equals, it is the best in the scored time. */
export function mapLabels(over: Sides, scored: Sides): Mapping {
  const shared = sharedTime(scored);
  const deciding = over === scored ? shared : sharedTime(over);
  const data = deciding === shared ? shared.data : deciding.data.map((time, i) => time + TIE_BREAK * shared.data[i]);
  const partners = assign({ data, shape: shared.shape });
  return {
    shared,
    partners: partners.map((partner, label) =>
      partner >= 0 && data[label * shared.shape[1] + partner] > 0 ? partner : -1,
    ),
  };
}

/** The sum of each reference label's cell in its partner's column. A label without a partner adds nothing. */
export function sumOverPartners(partners: Int32Array, { data, shape }: Tensor<Float64Array>): number {
  return partners.reduce((sum, partner, label) => sum + (partner < 0 ? 0 : data[label * shape[1] + partner]), 0);
}
