// Compiles the current package's assembly/index.ts into src/generated/wasm.ts. The bytes are embedded as text, so that
// they load in Node, a browser or a bundle with no file to find.
import asc from 'assemblyscript/asc';
import { mkdirSync, writeFileSync } from 'node:fs';

// Warning 112 is about vectors passed to JavaScript, and fires for those passed between files too.
const flags =
  '-O3 --enable simd --runtime stub --noAssert --importMemory --noExportMemory --use abort= --disableWarning 112';
let binary = '';
const { error } = await asc.main(['assembly/index.ts', '--outFile', 'kernel.wasm', ...flags.split(' ')], {
  stderr: process.stderr,
  writeFile(_name, contents) {
    binary = Buffer.from(contents).toString('base64');
  },
});
if (error) process.exit(1);

mkdirSync('src/generated', { recursive: true });
writeFileSync('src/generated/wasm.ts', `export const wasm: string = '${binary}';\n`);
