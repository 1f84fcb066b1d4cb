// Compiles the current package's assembly/index.ts into src/generated/wasm.ts. The bytes are embedded as text, so that
// they load in Node, a browser or a bundle with no file to find.
import { execSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

const binary = 'src/generated/kernel.wasm';
// Warning 112 is about vectors passed to JavaScript, and fires for those passed between files too.
const flags =
  '-O3 --enable simd --runtime stub --noAssert --importMemory --noExportMemory --use abort= --disableWarning 112';
execSync(`asc assembly/index.ts --outFile ${binary} ${flags}`, { stdio: 'inherit' });
writeFileSync('src/generated/wasm.ts', `export const wasm: string = '${readFileSync(binary, 'base64')}';\n`);
