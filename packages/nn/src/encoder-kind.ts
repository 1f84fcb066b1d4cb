import type { Audio, Frames, Kind, Seconds, StageFunction } from '@diarist/core';
import type { Value } from './graph/value.js';
import type { Scope } from './layers/scope.js';

/** Frames in a graph. */
export interface Sequence {
  /** `[batch, time, width]`. */
  readonly value: Value;
  /** Frame `i` stands for the `i`-th step of the window. */
  readonly step: Seconds;
}

/** What a part of a network is built with. */
export interface Wiring {
  readonly scope: Scope;
  /** Adds an input to the network: what a stage gives for each window. Nothing in that stage is trained, and `frozen` says that it is slow enough to be worth caching. */
  readonly read: (features: StageFunction<Audio, Frames>, options?: { readonly frozen?: boolean }) => Promise<Sequence>;
}

/** Stages that build the part of a network that turns audio into frames. */
export const encoderKind: Kind<Wiring, Sequence> = {
  name: 'encoder',
  description: 'The trained layers from features to frames',
  check: (sequence: Partial<Sequence> | undefined) =>
    sequence?.value?.shape.length === 3 && sequence.step ? undefined : 'no [batch, time, width] value with a step',
};
