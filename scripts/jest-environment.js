import { TestEnvironment } from 'jest-environment-node';

/** Gives tests Node's own typed arrays and errors, so that `instanceof` holds for what Node's modules return. */
export default class extends TestEnvironment {
  /** @override */
  async setup() {
    await super.setup();
    Object.assign(this.global, {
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
    });
  }
}
