const MOST_AT_ONCE = 8;

/**
 * A function that gives a new decoder on each call. They are made more and more at a time, since each has 16 MiB of address space,
 * for which Node 20 collects all garbage after every second one, and only once for many that are made together.
 */
export function inStock<Decoder>(load: () => Promise<{ decoder: () => Promise<Decoder> }>): () => Promise<Decoder> {
  let [stock, taken]: [Promise<Decoder>[], number] = [[], 0];
  return async () => {
    const { decoder } = await load();
    if (stock.length === 0) stock = Array.from({ length: Math.min(MOST_AT_ONCE, 1 + (taken >> 1)) }, decoder);
    taken++;
    return stock.splice(-1)[0];
  };
}
