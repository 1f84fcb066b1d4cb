/** How the learning rate changes over a run. */
export interface Schedule {
  /** The top rate. */
  readonly rate: number;
  /** The steps over which it rises from zero. */
  readonly warmup: number;
  /** The last share of the run, over which it falls to zero along half a cosine. */
  readonly cooldown: number;
}

/** The learning rate at a step, counted from 1. */
export function rateAt({ rate, warmup, cooldown }: Schedule, step: number, steps: number): number {
  const fallen = cooldown > 0 ? Math.max(0, 1 - (steps - step + 1) / (cooldown * steps)) : 0;
  return (rate * Math.min(1, step / Math.max(1, warmup)) * (1 + Math.cos(Math.PI * fallen))) / 2;
}
