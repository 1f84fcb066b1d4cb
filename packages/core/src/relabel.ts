import type { Annotation } from './annotation.js';

/** The annotation with other labels, in its segments and in their details. Details of a label without segments are dropped. */
export function relabel<T extends Pick<Annotation, 'segments' | 'labels'>>(
  annotation: T,
  nameOf: (label: string) => string,
): T {
  const { segments, labels } = annotation;
  const used = [...new Set(segments.map(({ label }) => label))];
  const names = new Map(used.map((label) => [label, nameOf(label)]));
  const details = used.flatMap((label) =>
    labels && Object.hasOwn(labels, label) ? [[names.get(label) ?? label, labels[label]] as const] : [],
  );
  return {
    ...annotation,
    segments: segments.map((segment) => ({ ...segment, label: names.get(segment.label) ?? segment.label })),
    ...(labels && { labels: Object.fromEntries(details) }),
  };
}
