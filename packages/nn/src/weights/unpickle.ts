import { InputError } from '@diarist/core';

/** A class or function that a pickle names, with what it would be called with. Nothing is ever looked up or called. */
export class Named {
  constructor(
    readonly name: string,
    readonly args: readonly unknown[] = [],
  ) {}
}

/** A pickle's reference to data that is stored beside it. */
export const PERSISTENT = 'persistent';

/** Reads a pickle of protocol 2 to 5 as data: dictionaries are maps, lists and tuples arrays, and objects {@link Named}. */
export function unpickle(bytes: Uint8Array): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const [stack, marks, memo] = [[] as unknown[], [] as number[], new Map<number, unknown>()];
  let at = 0;
  const skip = (count: number) => {
    if (!(count >= 0 && at + count <= bytes.length)) throw new InputError('its pickle is cut short.');
    return (at += count) - count;
  };
  const unsigned = (size: number) => bytes.subarray(skip(size), at).reduceRight((sum, byte) => 256 * sum + byte, 0);
  const raw = (length: number) => bytes.subarray(skip(length), at);
  const text = (length: number) => new TextDecoder().decode(raw(length));
  const line = () => text(bytes.indexOf(10, at) + 1 - at).trim();
  const marked = () => stack.splice(marks.pop() ?? 0);
  const fill = (items: unknown[]) => {
    const target = stack.at(-1);
    if (Array.isArray(target)) for (const item of items) target.push(item);
    else if (target instanceof Map) for (let i = 0; i < items.length; i += 2) target.set(items[i], items[i + 1]);
  };
  const call = () => {
    const [callee, args] = stack.splice(-2);
    const name = callee instanceof Named ? callee.name : '';
    return name === 'collections.OrderedDict' ? new Map() : new Named(name, Array.isArray(args) ? args : []);
  };

  /** By Python's names for them: the operations that push a value, and then the others. */
  const values: Partial<Record<number, () => unknown>> = {
    0x4e: () => null, // NONE
    0x88: () => true, // NEWTRUE
    0x89: () => false, // NEWFALSE
    0x4a: () => view.getInt32(skip(4), true), // BININT
    0x4b: () => unsigned(1), // BININT1
    0x4d: () => unsigned(2), // BININT2
    0x8a: () => unsigned(unsigned(1)), // LONG1, for sizes, which are not negative
    0x47: () => view.getFloat64(skip(8)), // BINFLOAT
    0x58: () => text(unsigned(4)), // BINUNICODE
    0x8c: () => text(unsigned(1)), // SHORT_BINUNICODE
    0x42: () => raw(unsigned(4)), // BINBYTES
    0x43: () => raw(unsigned(1)), // SHORT_BINBYTES
    0x7d: () => new Map(), // EMPTY_DICT
    0x5d: () => [], // EMPTY_LIST
    0x29: () => [], // EMPTY_TUPLE
    0x74: marked, // TUPLE
    0x85: () => stack.splice(-1), // TUPLE1
    0x86: () => stack.splice(-2), // TUPLE2
    0x87: () => stack.splice(-3), // TUPLE3
    0x68: () => memo.get(unsigned(1)), // BINGET
    0x6a: () => memo.get(unsigned(4)), // LONG_BINGET
    0x63: () => new Named(`${line()}.${line()}`), // GLOBAL
    0x93: () =>
      new Named(
        stack
          .splice(-2)
          .filter((part) => typeof part === 'string')
          .join('.'),
      ), // STACK_GLOBAL
    0x52: call, // REDUCE
    0x81: call, // NEWOBJ
    0x51: () => new Named(PERSISTENT, stack.splice(-1).flat()), // BINPERSID
  };
  const others: Partial<Record<number, () => unknown>> = {
    0x80: () => skip(1), // PROTO
    0x95: () => skip(8), // FRAME
    0x28: () => marks.push(stack.length), // MARK
    0x71: () => memo.set(unsigned(1), stack.at(-1)), // BINPUT
    0x72: () => memo.set(unsigned(4), stack.at(-1)), // LONG_BINPUT
    0x94: () => memo.set(memo.size, stack.at(-1)), // MEMOIZE
    0x61: () => { fill(stack.splice(-1)); }, // APPEND
    0x73: () => { fill(stack.splice(-2)); }, // SETITEM
    0x65: () => { fill(marked()); }, // APPENDS
    0x75: () => { fill(marked()); }, // SETITEMS
    0x62: () => stack.pop(), // BUILD, whose state is dropped
  }; // prettier-ignore

  const STOP = 0x2e;
  for (let code = unsigned(1); code !== STOP; code = unsigned(1)) {
    const [value, other] = [values[code], others[code]];
    if (value) stack.push(value());
    else if (other) other();
    else throw new InputError(`its pickle has an operation, ${code}, that a file of weights has no need of.`);
  }
  return stack.pop();
}
