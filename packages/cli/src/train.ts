import { train, type TrainingStatus } from '@diarist/experiments';
import { interruptible } from './interruptible.js';
import { print, progressDisplay, tell } from './terminal.js';

export interface TrainFlags {
  readonly set?: string[];
  readonly threads?: number;
}

const percent = (fraction: number) => `${(100 * fraction).toFixed(1)} %`;

export function runTrain(recipe: string, { set, threads }: TrainFlags): Promise<void> {
  const onProgress = progressDisplay();
  const onStep = ({ examples, total, loss, speed, der }: TrainingStatus) => {
    if (der !== undefined) tell(`After ${examples} examples: loss ${loss.toFixed(4)}, validation DER ${percent(der)}.`);
    const task = `loss ${loss.toFixed(3)}, ${speed.toFixed(0)} examples/s, ${duration((total - examples) / speed)} left`;
    onProgress({ task, fraction: examples / total });
  };
  return interruptible(async (signal) => {
    const { folder, der, threshold, filtered } = await train(recipe, {
      changes: set,
      threads,
      signal,
      onProgress,
      onStep,
      onWarning: tell,
    });
    if (filtered > 0) tell(`${filtered} windows had more classes than the network has channels, and were left out.`);
    tell(`Validation DER ${percent(der)} at a threshold of ${threshold}. Give the folder to "diarist diarize -p".`);
    await print(`${folder}\n`);
  });
}

function duration(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}
