import type { Context } from './context.js';

/** What a stage does. Any function of this form can fill a slot of its kind. */
export type StageFunction<Input, Output> = (input: Input, context: Context) => Output | Promise<Output>;

/** The plain data that rebuilds a stage: its name under `use`, its options, and its slots' specs. */
export interface Spec {
  readonly use: string;
  readonly [optionOrSlot: string]: unknown;
}

/** A configured stage: its function, and the spec that rebuilds it. */
export interface Stage<Input, Output> extends StageFunction<Input, Output> {
  readonly kind: string;
  /** Undefined if a slot, at any depth, holds a bare function. Such a stage stays in the caller's thread. */
  readonly spec: Spec | undefined;
  /** The functions that do its work and its slots'. A spec holds only names, which two stages may share. */
  readonly code: readonly unknown[];
}

/** A role that stages can fill: one function type, with a name. */
export interface Kind<Input, Output> {
  readonly name: string;
  /** What goes in and what comes out. */
  readonly description: string;
  /** Says what is wrong with an output that breaks the contract. */
  check?(output: Output, input: Input): string | undefined;
}

/** A place in a stage that takes another stage. */
export interface Slot<Input, Output> {
  readonly kind: Kind<Input, Output>;
  readonly description: string;
  /** Without one, the slot has to be filled. */
  readonly default?: StageFunction<Input, Output>;
}

/** Declares a slot. */
export function slot<Input, Output>(
  kind: Kind<Input, Output>,
  description: string,
  fallback?: NoInfer<StageFunction<Input, Output>>,
): Slot<Input, Output> {
  return { kind, description, default: fallback };
}

/** The spec of a configured stage, or undefined for a bare function. */
export function specOf(stage: StageFunction<never, unknown>): Spec | undefined {
  return (stage as Partial<Stage<never, unknown>>).spec;
}

/** The functions behind a configured stage, or a bare function itself. */
export function codeOf(stage: StageFunction<never, unknown>): readonly unknown[] {
  return (stage as Partial<Stage<never, unknown>>).code ?? [stage];
}
