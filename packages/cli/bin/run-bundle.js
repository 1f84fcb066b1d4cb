// CommonJS, since starting Node's ES module loader takes as long as scoring does.
const { existsSync, readFileSync } = require('node:fs');
const path = require('node:path');
const { Script } = require('node:vm');

/**
 * Runs one of the bundles that scripts/bundle.ts makes, from V8's compiled code where this Node can use it.
 * @param {string} name
 */
exports.runBundle = (name) => {
  const filename = path.join(__dirname, '..', 'dist', `${name}.bundle`);
  const cache = `${filename}.cache`;
  const script = new Script(readFileSync(filename, 'utf8'), {
    filename,
    cachedData: existsSync(cache) ? readFileSync(cache) : undefined,
  });
  /** @type {unknown} */
  const bundle = script.runInThisContext();
  /** @type {(...parts: unknown[]) => void} */ (bundle)(require, (/** @type {string} */ id) => import(id), filename);
  return { script, cache };
};
