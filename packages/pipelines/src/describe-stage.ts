import { specOf, type AnyStageFactory } from '@diarist/core';
import * as z from 'zod';

/** A stage's definition as plain data, for listings and for the manual. */
export interface StageDescription {
  readonly name: string;
  readonly kind: string;
  readonly description: string;
  readonly options: readonly { name: string; default: unknown; description: string }[];
  readonly slots: readonly { name: string; kind: string; default: string | undefined; description: string }[];
}

/** What a stage's schema says of it. */
export function describeStage({ definition }: AnyStageFactory): StageDescription {
  const { name, kind, description, options = {}, slots = {} } = definition;
  return {
    name,
    kind: kind.name,
    description,
    options: Object.entries(options).map(([name, schema]) => ({
      name,
      default: z.safeParse(schema, undefined).data,
      description: z.globalRegistry.get(schema)?.description ?? '',
    })),
    slots: Object.entries(slots).map(([name, slot]) => ({
      name,
      kind: slot.kind.name,
      default: slot.default && specOf(slot.default)?.use,
      description: slot.description,
    })),
  };
}
