// Builds the current package into dist: its types by tsc, and its code as a few files. Node takes longer to find and load
// a hundred small modules than to diarize a minute.
import { build, type BuildOptions, type Plugin } from 'esbuild';
import { execSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { fewChunks } from './few-chunks.js';
import { buildDeferred, inlineZod, libraries, writeLicences } from './inline-libraries.js';

/** What users import, and what worker threads start from. */
const ENTRY = /^(index|labels|tables|.*-worker)\.ts$/;

rmSync('dist', { recursive: true, force: true });
execSync('tsc --emitDeclarationOnly', { stdio: 'inherit' });
const common: BuildOptions = {
  bundle: true,
  format: 'esm',
  target: 'es2023',
  logLevel: 'warning',
};
const entryPoints = readdirSync('src')
  .filter((name) => ENTRY.test(name))
  .map((name) => `src/${name}`);
const split = {
  ...common,
  entryPoints,
  outdir: 'dist',
  splitting: true,
  platform: 'neutral',
  metafile: true,
} satisfies BuildOptions;
const { metafile } = await build({ ...split, plugins: [libraries], write: false });
await build({ ...split, plugins: [fewChunks(metafile, entryPoints), libraries] });
writeLicences(basename(resolve()) === 'core' ? [await inlineZod()] : [metafile, ...(await buildDeferred(metafile))]);
if (existsSync('weights')) cpSync('weights', 'dist/weights', { recursive: true });
for (const name of readdirSync('src')) if (name.endsWith('.py')) cpSync(`src/${name}`, `dist/${name}`);

/** A package that has this file gets a build for browsers, in which it replaces `host/node.ts`. */
const BROWSER_HOST = resolve('src/host/browser.ts');
const inBrowser: Plugin = {
  name: 'in-browser',
  setup(bundler) {
    bundler.onResolve({ filter: /\/host\/node\.js$/ }, () => ({ path: BROWSER_HOST }));
  },
};
if (existsSync(BROWSER_HOST))
  await build({
    ...common,
    entryPoints: ['src/index.ts'],
    outfile: 'dist/browser.js',
    platform: 'browser',
    plugins: [inBrowser, libraries],
  });
