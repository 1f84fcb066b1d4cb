import type { Annotation, LabelledSegment } from './annotation.js';

/** Numbers in a packed segment: its start, its end, the index of its label, and its confidence or NaN. */
export const PACKED_WIDTH = 4;

/** Labelled segments without an object for each, which would cost a scorer more time than scoring does. */
export interface Packed {
  readonly labels: readonly string[];
  /** {@link PACKED_WIDTH} numbers for each segment. */
  readonly rows: Float64Array;
}

/** An annotation with its segments packed. */
export interface PackedAnnotation extends Omit<Annotation, 'segments'> {
  readonly packed: Packed;
}

/** Packs segments, numbering their labels by first appearance. */
export function packSegments(segments: readonly LabelledSegment[]): Packed {
  const numbers = new Map<string, number>();
  const rows = new Float64Array(segments.length * PACKED_WIDTH);
  for (let i = 0, at = 0; i < segments.length; i++) {
    const { start, end, label, confidence = NaN } = segments[i];
    let number = numbers.get(label);
    if (number === undefined) numbers.set(label, (number = numbers.size));
    rows[at++] = start;
    rows[at++] = end;
    rows[at++] = number;
    rows[at++] = confidence;
  }
  return { labels: [...numbers.keys()], rows };
}

/** The segments as objects. */
export function unpackSegments({ labels, rows }: Packed): LabelledSegment[] {
  const segments: LabelledSegment[] = [];
  for (let at = 0; at < rows.length; at += PACKED_WIDTH) {
    const segment = { start: rows[at], end: rows[at + 1], label: labels[rows[at + 2]] };
    segments.push(Number.isNaN(rows[at + 3]) ? segment : { ...segment, confidence: rows[at + 3] });
  }
  return segments;
}

/** An annotation in packed form, if it is not so already. */
export function pack(annotation: Annotation | PackedAnnotation): PackedAnnotation {
  if ('packed' in annotation) return annotation;
  const { segments, ...rest } = annotation;
  return { ...rest, packed: packSegments(segments) };
}

/** An annotation in plain form, if it is not so already. */
export function unpack(annotation: Annotation | PackedAnnotation): Annotation {
  if (!('packed' in annotation)) return annotation;
  const { packed, ...rest } = annotation;
  return { ...rest, segments: unpackSegments(packed) };
}
