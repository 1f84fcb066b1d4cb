import { mul } from '../graph/arithmetic.js';
import { input, type Shape, type Value } from '../graph/value.js';

/** A named tensor that a network keeps. */
export interface Parameter {
  readonly name: string;
  readonly value: Value;
  /** Its elements start at this number, or are drawn evenly from within `spread` of zero. */
  readonly start: number | { readonly spread: number };
  /** Whether it maps one layer to the next. Only such weights decay. */
  readonly isMatrix: boolean;
  /** For a running statistic, which is not trained: its next value. */
  readonly update?: Value;
}

/** An input of 0 for a share of its elements, drawn for each step, and of one factor for the others. */
export interface DropoutMask {
  readonly value: Value;
  readonly rate: number;
}

/** Gives a network's parts their parameters, under names such as `encoder.block1.weight`. */
export class Scope {
  /** `training` adds dropout and batch statistics. The other arguments are for {@link Scope.in}. */
  constructor(
    readonly training = false,
    readonly parameters: Parameter[] = [],
    readonly masks: DropoutMask[] = [],
    private readonly prefix = '',
  ) {}

  /** The scope of a part. */
  in(name: string): Scope {
    return new Scope(this.training, this.parameters, this.masks, `${this.prefix}${name}.`);
  }

  /** A trained tensor that does not decay, such as a bias. */
  weight(name: string, shape: Shape, start: Parameter['start'] = 0): Value {
    return this.add(name, shape, () => ({ start, isMatrix: false }));
  }

  /** A trained map from `fanIn` inputs, started as PyTorch does. */
  matrix(name: string, shape: Shape, fanIn: number): Value {
    return this.add(name, shape, () => ({ start: { spread: fanIn ** -0.5 }, isMatrix: true }));
  }

  /** A tensor that each step of training replaces by `update` of it. */
  statistic(name: string, shape: Shape, start: number, update?: (old: Value) => Value): Value {
    return this.add(name, shape, (value) => ({ start, isMatrix: false, update: update?.(value) }));
  }

  /** In training, zeroes a share of the elements. The masks are inputs, so that a seed decides them. */
  dropout(x: Value, rate: number): Value {
    if (!this.training || rate === 0) return x;
    const value = input(`dropout${this.masks.length}`, x.shape);
    this.masks.push({ value, rate });
    return mul(x, value);
  }

  private add(own: string, shape: Shape, describe: (value: Value) => Omit<Parameter, 'name' | 'value'>): Value {
    const name = this.prefix + own;
    if (this.parameters.some((other) => other.name === name)) throw new TypeError(`Two weights are named "${name}".`);
    const value: Value = { op: 'weight', inputs: [], shape, name };
    this.parameters.push({ name, value, ...describe(value) });
    return value;
  }
}
