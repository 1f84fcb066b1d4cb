// Runs a command, and keeps the code that V8 compiled for it: node cache-code.cjs BUNDLE ARGUMENTS...
const { writeFileSync } = require('node:fs');
const { runBundle } = require('../bin/run-bundle.js');

const { script, cache } = runBundle(process.argv.splice(2, 1)[0]);
process.on('exit', () => {
  writeFileSync(cache, script.createCachedData());
});
