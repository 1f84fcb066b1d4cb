import { createRecycler } from '@diarist/core';
import { setImmediate } from 'node:timers/promises';
import { DECODE_WORKER_URL } from '../../decode-worker-url.js';
import { startPool } from '../../worker-pool.js';
import { decodePiece, type Decoded, type Format, type Piece, type PieceTask } from './decode-piece.js';
import { sharedRoom } from './planes.js';

/** Starting a thread costs about as much as decoding this many pieces. */
const PIECES_PER_THREAD = 4;
/** Beyond this the thread that uses the samples cannot keep up. */
const MOST_THREADS = 8;
/** The pieces that a worker holds: enough to last while the reader decodes one and uses another. */
const HELD = 3;

/** Each short file would otherwise ask the system for new pages. */
const firstRooms = createRecycler<{ room: Float32Array }>();

/**
 * Decodes about `count` pieces, and gives each in order with what came of it, which is valid until the next. If there are
 * enough, other threads decode them ahead of the reader, which decodes those that they have no time for. The cuts must not depend
 * on the threads, and then the samples do not.
 */
export async function* inPieces<F extends Format, Cut extends { readonly piece: Piece<F> }>(
  format: F,
  cuts: Iterable<Cut>,
  { count, threads }: { readonly count: number; readonly threads: number },
): AsyncGenerator<Cut & Decoded<F>> {
  const workers = Math.min(threads, MOST_THREADS, Math.floor(count / PIECES_PER_THREAD)) - 1;
  const pool = workers > 0 ? await startPool<PieceTask<F>, Decoded<F>>(DECODE_WORKER_URL, workers, HELD) : undefined;
  const { thing: first, release } = firstRooms.take(format, () => ({ room: sharedRoom(0) }));
  const ring = pool ? Array.from({ length: HELD * (workers + 1) }, () => ({ room: sharedRoom(0) })) : [first];
  let held = 0;
  const decode = async (cut: Cut, slot: typeof first, worker: typeof pool) => {
    const task = { format, piece: cut.piece, room: slot.room };
    if (worker) held++;
    const decoded = await (worker?.run(task).finally(() => held--) ?? decodePiece(task));
    slot.room = decoded.room;
    return { ...cut, ...decoded };
  };
  const pending: ReturnType<typeof decode>[] = [];
  try {
    let number = 0;
    for (const cut of cuts) {
      // The workers' answers come in only between turns of the event loop.
      if (pool) await setImmediate();
      const worker = held < HELD * workers ? pool : undefined;
      const task = decode(cut, ring[number++ % ring.length], worker);
      // A failure is reported when its turn comes.
      const ended = task.catch(() => undefined);
      if (!worker) await ended;
      if (pending.push(task) === ring.length) yield await pending.splice(0, 1)[0];
    }
    for (const task of pending) yield await task;
  } finally {
    release();
    await pool?.destroy();
  }
}
