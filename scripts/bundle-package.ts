// Builds the current package into dist: its types by tsc, and its code as a few files. Node takes longer to find and load
// a hundred small modules than to diarize a minute.
import { buildSync } from 'esbuild';
import { execSync } from 'node:child_process';
import { readdirSync, rmSync } from 'node:fs';

/** What users import, and what worker threads start from. */
const ENTRY = /^(index|tables|.*-worker)\.ts$/;

rmSync('dist', { recursive: true, force: true });
execSync('tsc --emitDeclarationOnly', { stdio: 'inherit' });
buildSync({
  entryPoints: readdirSync('src')
    .filter((name) => ENTRY.test(name))
    .map((name) => `src/${name}`),
  outdir: 'dist',
  bundle: true,
  splitting: true,
  packages: 'external',
  format: 'esm',
  platform: 'neutral',
  target: 'es2023',
  logLevel: 'warning',
});
