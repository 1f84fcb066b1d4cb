const ofRank = (values: ArrayLike<number>, rank: number) => Float64Array.from(values).sort().at(Math.floor(rank)) ?? 0;

/** The value that a share of the values lie under, or 0 if there are none. Of an even number, the median is the upper middle one. */
export function quantile(values: ArrayLike<number>, share: number): number {
  return ofRank(values, Math.min(share * values.length, values.length - 1));
}

/** The same by NumPy's method `lower`, whose median is the lower middle one. */
export function lowerQuantile(values: ArrayLike<number>, share: number): number {
  return ofRank(values, share * (values.length - 1));
}
