import { Piscina } from 'piscina';
import { openSession, type Session, type SessionOptions, type Tensors } from './run/session.js';

let session: Promise<Session> | undefined;

/** Runs this thread's model. Without inputs, it says what the model takes and gives. */
export default async function runModel(tensors?: Tensors): Promise<Tensors | Omit<Session, 'run'>> {
  const { model, options } = Piscina.workerData as { model: Uint8Array | string; options: SessionOptions };
  const opened = await (session ??= openSession(model, options));
  return tensors ? opened.run(tensors) : { inputs: opened.inputs, outputs: opened.outputs };
}
