import { TestEnvironment } from 'jest-environment-node';
import { runInContext } from 'node:vm';

/** Node's own typed arrays and errors, so that `instanceof` holds for what Node's modules return. */
const shared = {
  ArrayBuffer,
  Float32Array,
  Float64Array,
  BigInt64Array,
  Int8Array,
  Int16Array,
  Int32Array,
  Uint8Array,
  WebAssembly,
  Error,
};

/** In a sandbox each use of a global is a call into Node, which makes numeric loops many times slower. A constant is not. */
const constants = `${Object.keys(shared).join()}, Math, Number, String, Array, Object, Map, Set, Symbol, Promise, DataView`;

export default class extends TestEnvironment {
  /** @override */
  async setup() {
    await super.setup();
    Object.assign(this.global, shared);
    if (this.context) runInContext(`const { ${constants} } = globalThis;`, this.context);
  }
}
