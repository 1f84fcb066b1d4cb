// npm run fuzz -- labels|checkpoints|configurations|streams|audio|arrays [SECONDS] [SEED]. It keeps what it finds in .cache/fuzz.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fuzz, type FAMILIES } from '../packages/experiments/test/fuzz.js';

/** An input that takes longer than this many milliseconds counts as a hang. */
const SLOW = 2000;

const [family, seconds = '600', seed = '1'] = process.argv.slice(2);
const folder = join('.cache', 'fuzz', `${family}-${seed}`);
mkdirSync(folder, { recursive: true });
const seen = new Set<string>();
let [tried, last] = [0, performance.now()];
for await (const { name, input, fault: thrown } of fuzz(family as keyof typeof FAMILIES, folder, Number(seed))) {
  const fault = thrown ?? (performance.now() - last > SLOW ? `${name} is slow` : undefined);
  const kind = fault?.split('\n').slice(0, 2).join().replace(/"[^"]*"|\d+/g, '').slice(-150); // prettier-ignore
  if (kind !== undefined && !seen.has(kind)) {
    const path = join(folder, `found-${seen.add(kind).size}-${name}`);
    writeFileSync(path, input);
    console.log(path, fault?.split('\n').slice(0, 3).map((line) => line.slice(0, 200)).join('\n')); // prettier-ignore
    process.exitCode = 1;
  }
  tried++;
  if ((last = performance.now()) > 1000 * Number(seconds)) break;
}
console.log(`${family}: ${tried} inputs, ${seen.size} kinds of fault.`);
