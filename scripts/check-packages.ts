// Packs every package, and tries each as a user would: with plain npm, in an empty folder outside the checkout.
import assert from 'node:assert/strict';
import { execSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { codeBlocks } from '../packages/cli/test/code-blocks.js';

const scratch = mkdtempSync(join(tmpdir(), 'diarist-packages-'));
process.on('exit', () => {
  rmSync(scratch, { recursive: true });
});
// A user has none of npm's variables, nor pnpm's path to the workspace's packages. onnxruntime's install script would download CUDA.
const plain = Object.entries(process.env).filter(
  ([name]) => !/^(NODE_PATH|npm_(package|lifecycle|config_(local_)?prefix))/.test(name),
);
const env = { ...Object.fromEntries(plain), ONNXRUNTIME_NODE_INSTALL: 'skip', DIARIST_CACHE: join(scratch, 'cache') };
const run = (command: string, cwd = '.') =>
  execSync(command, { cwd, env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'] });

function check(command: string): void {
  const { status, stdout, stderr } = spawnSync(command, { shell: true, encoding: 'utf8' });
  assert.equal(status, 0, stdout + stderr);
}

const names = readdirSync('packages');
const tarballs = Object.fromEntries(names.map((name) => [`@diarist/${name}`, `file:${join(scratch, `${name}.tgz`)}`]));
for (const name of names) {
  const tarball = join(scratch, `${name}.tgz`);
  run(`pnpm pack --out ${tarball}`, join('packages', name));
  const files = run(`tar tzf ${tarball}`).split('\n');
  for (const file of ['README.md', 'LICENSE', 'CHANGELOG.md'])
    assert(files.includes(`package/${file}`), `${name} has no ${file}`);
  check(`publint run ${tarball} --strict --level warning`);
  // The command and the weights have nothing to import.
  if (files.includes('package/dist/index.js'))
    check(`attw ${tarball} --profile esm-only --exclude-entrypoints experiment.schema.json --format ascii`);
}

/** A new project with some packages. Nothing is hoisted, so that a package finds only what it declares. */
function project(name: string, packages: readonly string[], flags = ''): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  const dependencies = Object.fromEntries(packages.map((own) => [own, tarballs[own]]));
  writeFileSync(join(folder, 'package.json'), JSON.stringify({ dependencies, overrides: tarballs }));
  run(`npm install --install-strategy=shallow --prefer-offline --no-audit --no-fund --loglevel=error ${flags}`, folder);
  cpSync('packages/cli/sample', join(folder, 'talks'), { recursive: true });
  cpSync('examples/encoder.onnx', join(folder, 'encoder.onnx'));
  return folder;
}

for (const name of names) {
  const [install, example] = codeBlocks(readFileSync(join('packages', name, 'README.md'), 'utf8'));
  const folder = project(name, install.code.trim().split(' ').slice(2));
  writeFileSync(join(folder, 'example.mjs'), example.code);
  const output = run(example.language === 'js' ? 'node example.mjs' : `set -e\n${example.code}`, folder);
  console.log(`${name}: ${output.trim().replace(/\s+/g, ' ').slice(0, 150)}`);
  if (['metrics', 'binary-key'].includes(name))
    assert.doesNotMatch(run('npm ls --all --parseable', folder), /onnxruntime|gpu/);
  if (['pipelines', 'cli'].includes(name)) {
    const code =
      "import { diarize } from '@diarist/pipelines'; await diarize('talks/conversation.opus', { pipeline: 'events' })";
    run(name === 'cli' ? 'npx --no diarist diarize talks -p events' : `node --input-type=module -e "${code}"`, folder);
  }
}

// Without its optional packages the rest works, and each of them is brought back by the command that the error names.
const bare = project('bare', ['@diarist/cli'], '--omit=optional');
assert.match(run('npx --no diarist compare talks -p binary-key', bare), /binary-key +2\.\d/);
const diarize = (pipeline: string) =>
  spawnSync(`npx --no diarist diarize talks -p ${pipeline}`, { cwd: bare, env, shell: true, encoding: 'utf8' });
const [, mend = ''] = /Install it with: (npm .* onnxruntime-node)$/m.exec(diarize('hybrid').stderr) ?? [];
run(`${mend} --omit=optional`, bare);
assert.match(diarize('hybrid').stdout, /speaker3/);
assert(!existsSync(join(bare, 'node_modules/@diarist/models')));
assert.match(diarize('events').stderr, /npm install @diarist\/models/);

// The LGPL lets any program use a library that stays a package of its own, which the bundler sees to.
const PERMISSIVE =
  /^\(?((MIT|ISC|BSD-[23]-Clause|0BSD|Apache-2\.0|Unlicense|CC0-1\.0|BlueOak-1\.0\.0)( (AND|OR) )?)+\)?$/;
const licences = JSON.parse(run('pnpm licenses list --prod --json')) as Record<string, { name: string }[]>;
const others = Object.entries(licences).flatMap(([licence, own]) =>
  PERMISSIVE.test(licence) ? [] : own.map(({ name }) => `${name}: ${licence}`),
);
assert.deepEqual(others, ['codec-parser: LGPL-3.0-or-later']);
console.log('Every package works alone.');
