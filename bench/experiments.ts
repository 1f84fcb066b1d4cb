// Prints how long a sweep takes against separate runs, how long its repeat takes, and how workers scale.
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { diarist, flags, measure, printRow, race, seconds, work } from './measure.js';

const talks = resolve(flags.shared, 'data/conversations');
const cache = join(work, 'cache');
const sweep = [...diarist, 'run', 'recipes/sweep.yaml', '--set', `datasets=${talks}`, '-f', 'csv'];

rmSync(cache, { recursive: true, force: true });
const [single] = race([[...diarist, 'diarize', talks]], 1);
const first = measure([...sweep, '--cache', cache]);
const [again] = race([[...sweep, '--cache', cache]], 5);
printRow(['A sweep of 20 points', 'Time', 'Ratio'], true);
printRow(['20 times one run of diarize', seconds(20 * single), '']);
printRow(['With an empty cache', seconds(first.time), `${(first.time / (20 * single)).toFixed(2)} of that`]);
printRow(['Once more', seconds(again), '']);

const port = '16379';
const queue = ['--queue', `redis://127.0.0.1:${port}`, '--no-cache'];
const children: ChildProcess[] = [];
const start = (command: readonly string[], stream: 'stdout' | 'stderr') => {
  const child = spawn(command[0], command.slice(1), { cwd: work });
  children.push(child);
  return once(child[stream], 'data');
};
// All but the speeds, which stand before the failures and the protocol.
const scores = (csv: string) => csv.replace(/,[\d.]*(,\d+,"convention)/g, '$1');
try {
  await start(['redis-server', '--port', port, '--bind', '127.0.0.1', '--save', ''], 'stdout');
  let one: number | undefined;
  for (const name of ['Through one worker of one thread', 'Through two']) {
    await start([...diarist, 'worker', ...queue, '--threads', '1'], 'stderr');
    const { time, output } = measure([...sweep, ...queue]);
    if (scores(output) !== scores(first.output)) throw new Error("The workers' scores differ from the local ones.");
    printRow([name, seconds(time), one ? `${(one / time).toFixed(2)} times as fast` : '']);
    one ??= time;
  }
} finally {
  for (const child of children) child.kill();
}
