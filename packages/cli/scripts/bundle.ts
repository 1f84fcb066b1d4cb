// Bundles the command line with the workspace's packages, so that it starts fast and installs from a git URL.
import { build } from 'esbuild';
import { rmSync } from 'node:fs';
import manifest from '../package.json' with { type: 'json' };

rmSync('dist', { recursive: true, force: true });
await build({
  // Worker threads are started by these names.
  entryPoints: { main: 'src/main.ts', 'mp3-worker': '../io/dist/mp3-worker.js', 'batch-task': '../pipelines/dist/batch-task.js' },
  outdir: 'dist',
  bundle: true,
  splitting: true,
  minify: true,
  format: 'esm',
  platform: 'node',
  target: 'node20',
  external: Object.keys(manifest.dependencies),
  banner: { js: "import{createRequire as __r}from'node:module';const require=__r(import.meta.url);" },
  logLevel: 'warning',
});
