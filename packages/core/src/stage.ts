import type * as z from 'zod';
import type { IsGiven, Need, Trait } from './declarations.js';
import type { Context, StageFunction } from './stage-function.js';
import type { Hertz } from './units.js';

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
  /** Opens it for audio that is still arriving, if it can take that. `openLive` calls it. */
  readonly live?: (context: Context) => unknown;
  /** What it was made from. */
  readonly setup: { readonly definition: AnyDefinition; readonly settings: Readonly<Record<string, unknown>> };
}

/** A role that stages can fill: one function type, with a name. */
export interface Kind<Input, Output> {
  readonly name: string;
  /** What goes in and what comes out. */
  readonly description: string;
  /** The traits that its stages answer for, to the stages in the slots beside theirs. */
  readonly traits?: readonly Trait[];
  /** Whether experiments keep its outputs. That is for plain data that is worked out from the audio, where the time goes. */
  readonly cached?: boolean;
  /** Says what is wrong with an output that breaks the contract. */
  check?(output: Output, input: Input): string | undefined;
}

/** A kind seen without its input and output types. */
export interface AnyKind extends Omit<Kind<never, never>, 'check'> {
  /** As in {@link Kind}. */
  check?(output: never, input: never): string | undefined;
}

/** What passes between a stage and the one in its slot. */
export interface SlotTraits {
  /** What the stage in the slot must give. */
  readonly needs?: readonly Trait[];
  /** What comes with its input. */
  readonly gives?: readonly Trait[];
}

/** A place in a stage that takes another stage. */
export interface Slot<Input, Output> extends SlotTraits {
  readonly kind: Kind<Input, Output>;
  readonly description: string;
  /** Without one, the slot has to be filled. */
  readonly default?: StageFunction<Input, Output>;
  /** The stage that options without `use` are for, if that is not the default. */
  readonly implied?: StageFunction<Input, Output>;
}

/** A slot seen without its input and output types. */
export interface SlotOfAnyKind extends SlotTraits {
  readonly kind: AnyKind;
  readonly description: string;
  readonly default?: StageFunction<never, unknown>;
  readonly implied?: StageFunction<never, unknown>;
}

/** Slots by name, whatever their kinds. */
export type Slots = Readonly<Record<string, SlotOfAnyKind>>;

/** Declares a slot. */
export function slot<Input, Output>(
  kind: Kind<Input, Output>,
  description: string,
  fallback?: NoInfer<StageFunction<Input, Output>>,
  traits?: SlotTraits,
): Slot<Input, Output> {
  return { kind, description, default: fallback, ...traits };
}

/** All that a stage reads besides its input and its slots. */
export interface Uses {
  /** Files, folders and `hf://` addresses. They are fetched before a run, and are part of a cache's key. */
  readonly files?: readonly string[];
  /** With `optional` it runs in WebAssembly where onnxruntime is missing. */
  readonly onnxruntime?: boolean | 'optional';
  /** Whether it is made for a recording's channels, so that several files of one channel each are one recording. */
  readonly channels?: boolean;
  /** The rate of the audio that it must be given. Recordings are then read at that rate, and not at 16 kHz. */
  readonly sampleRate?: Hertz;
  /** Opens the GPU that it can run on, or rejects with the reason. */
  readonly gpu?: () => Promise<unknown>;
  /** Whether its output may depend on the recording's id. */
  readonly recordingId?: boolean;
  /** A folder whose modules it may load, and so run. */
  readonly code?: string;
  /** Builds the stages that it runs and that are in no slot, such as a stored model's front end. */
  readonly stages?: () => Promise<readonly StageFunction<never, unknown>[]>;
}

/** What a stage says of itself, given its settings. One that says nothing is trusted to fit anywhere. */
export interface Declarations<Settings> {
  /** What is true of its output, or undefined if that is not known. */
  readonly gives?: (settings: Settings) => readonly Trait[] | undefined;
  /** What a stage around it, or in a slot beside it, has to give. */
  readonly needs?: (settings: Settings) => readonly Need[];
  /** What it reads besides its input. */
  readonly uses?: (settings: Settings) => Uses;
  /** Its options and slots that have no effect. */
  readonly ignores?: (settings: Settings, isGiven: IsGiven) => readonly string[];
}

/** A stage's definition, seen without its types. */
export interface AnyDefinition extends Declarations<never> {
  readonly name: string;
  readonly kind: AnyKind;
  readonly description: string;
  readonly options?: z.ZodRawShape;
  readonly slots?: Slots;
  readonly run: unknown;
}

/** The spec of a configured stage, or undefined for a bare function. */
export function specOf(stage: StageFunction<never, unknown>): Spec | undefined {
  return (stage as Partial<Stage<never, unknown>>).spec;
}

/** The functions behind a configured stage, or a bare function itself. */
export function codeOf(stage: StageFunction<never, unknown>): readonly unknown[] {
  return (stage as Partial<Stage<never, unknown>>).code ?? [stage];
}
