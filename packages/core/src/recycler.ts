/** Enough for the front ends of several networks at once. */
const MOST_KEPT = 16;

/** Something that is lent until it is released. */
export interface Loan<T> {
  readonly thing: T;
  /** Gives it back. */
  readonly release: () => void;
}

/**
 * Keeps things that are slow to make between uses, such as a workspace with its tables filled in. A short clip takes
 * less time to transform than its tables take to work out.
 */
export function createRecycler<T>() {
  const idle: { key: string; thing: T }[] = [];
  return {
    /** An idle thing that was made from equal data, or else a new one. Nobody else has it until it is released. */
    take(data: unknown, make: () => T): Loan<T> {
      const key = JSON.stringify(data);
      const index = idle.findIndex((entry) => entry.key === key);
      const thing = index < 0 ? make() : idle.splice(index, 1)[0].thing;
      return { thing, release: () => idle.push({ key, thing }) > MOST_KEPT && idle.shift() };
    },
  };
}
