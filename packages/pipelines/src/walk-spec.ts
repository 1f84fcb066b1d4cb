import type { Spec } from '@diarist/core';

/** A spec and those of its slots at every depth, each with the names of the slots that lead to it. */
export function walkSpec(
  spec: Spec | undefined,
  path: readonly string[] = [],
): { spec: Spec; path: readonly string[] }[] {
  if (!spec) return [];
  const slots = Object.entries(spec).filter(([, value]) => typeof (value as Partial<Spec> | null)?.use === 'string');
  return [{ spec, path }, ...slots.flatMap(([name, value]) => walkSpec(value as Spec, [...path, name]))];
}
