// Node spends about 0.4 ms on each file that it loads, so libraries of many files that every run needs are built in.
import { build, type Metafile, type Plugin } from 'esbuild';
import { writeFileSync } from 'node:fs';
import { licencesOf } from './licences.js';

/** Each is small, or is used by one package, which takes what it needs of it. */
const INLINED = /^(@bufbuild\/protobuf|p-map)(\/|$)/;

/** Few runs need it, it loads much of Node, and its caller cannot await. So it becomes CommonJS, which its first call requires. */
const DEFERRED = 'import-meta-resolve';
const DEFERRING = `import { createRequire } from 'node:module';
export const resolve = (...given) => createRequire(import.meta.url)('./${DEFERRED}.cjs').resolve(...given);`;

/** Leaves other packages outside a build, and has all of them share `core`'s copy of zod. */
export const libraries: Plugin = {
  name: 'libraries',
  setup(bundler) {
    bundler.onResolve({ filter: new RegExp(`^${DEFERRED}$`) }, ({ path }) => ({ path, namespace: 'deferred' }));
    bundler.onLoad({ filter: /./, namespace: 'deferred' }, () => ({ contents: DEFERRING }));
    bundler.onResolve({ filter: /^[^./]/ }, ({ path, kind }) =>
      kind === 'entry-point' || INLINED.test(path)
        ? undefined
        : { path: path === 'zod' ? '@diarist/core/zod' : path, external: true },
    );
  },
};

/** Writes the deferred library, if a build calls it. */
export async function buildDeferred({ inputs }: Metafile): Promise<Metafile[]> {
  if (!(`deferred:${DEFERRED}` in inputs)) return [];
  const outfile = `dist/${DEFERRED}.cjs`;
  return [(await build({ entryPoints: [DEFERRED], outfile, bundle: true, platform: 'node', metafile: true })).metafile];
}

/** zod's messages in other languages are most of its code. */
const inEnglish: Plugin = {
  name: 'in-english',
  setup(bundler) {
    bundler.onLoad({ filter: /locales[\\/]index\.js$/ }, () => ({
      contents: "export { default as en } from './en.js';",
    }));
  },
};

/** Writes zod as one file. A bundler for browsers gets zod itself, of which it can leave most out. */
export async function inlineZod(): Promise<Metafile> {
  const contents = "export * from 'zod';\n";
  writeFileSync('dist/zod-browser.js', contents);
  writeFileSync('dist/zod.d.ts', contents);
  const { metafile } = await build({
    stdin: { contents, resolveDir: '.' },
    outfile: 'dist/zod.js',
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2023',
    metafile: true,
    plugins: [inEnglish],
  });
  return metafile;
}

/** Writes the licences of the libraries that some builds hold, if they hold any. */
export function writeLicences(builds: readonly Metafile[]): void {
  const text = licencesOf(builds.flatMap(({ inputs }) => Object.keys(inputs)));
  if (text) writeFileSync('dist/LICENSES.txt', text);
}
