import { compare, formatResults } from '@diarist/experiments';
import { parseReadOptions } from '@diarist/io';
import { parseMetrics } from '@diarist/metrics';
import { interruptible } from '../interruptible.js';
import { workOptions, type CompareFlags } from './flags.js';
import { letHeapsGrow } from './let-heaps-grow.js';
import { openPresenter } from './present.js';

export function runCompare(audio: string, flags: CompareFlags): Promise<void> {
  const {
    pipeline: pipelines,
    set: changes,
    labels,
    uem,
    only,
    collar,
    skipOverlap,
    convention,
    embedding,
    oracle,
    seed,
    transcript,
    words,
    wordCollar,
    normalize,
  } = flags;
  letHeapsGrow();
  return interruptible(async (signal) => {
    const options = workOptions(flags, signal);
    const present = await openPresenter(audio, flags, options);
    const scoring = {
      collar,
      convention,
      wordCollar,
      normalize,
      regions: skipOverlap ? ('nonoverlap' as const) : undefined,
    };
    const metrics = flags.metrics === undefined ? undefined : parseMetrics(flags.metrics);
    const finished = await compare(
      { audio, labels, read: parseReadOptions(flags.read), uem, only, transcript, words },
      { ...options, pipelines, changes, scoring, metrics, embedding, oracle, seed, benchmark: flags.benchmark },
    );
    // There is one data set, so in JSON its parts stand at the top.
    const { datasets, ...rest } = finished.results;
    const flat = { ...rest, format: 'diarist-comparison', ...Object.values(datasets)[0] };
    const text =
      flags.format === 'json'
        ? `${JSON.stringify(flat, undefined, 2)}\n`
        : formatResults(finished.results, flags.format);
    await present(finished, text);
  });
}
