import type { Capture } from '../capture';
import { CaptureMask } from './capture-mask';
import { Secrets } from './secrets';

interface Learning {
  secrets: Secrets;
  mask: CaptureMask;
  /** The latest scan, which the next one waits for. */
  turn: Promise<unknown>;
}

const learnings = new WeakMap<Capture, Learning>();

/**
 * Learns the secrets of a whole capture, for masking a part of it such as a report: the sign that a value is secret may
 * be anywhere. Each record is read once, however often this is called. `pause` is awaited between steps.
 */
export async function secretsOf(capture: Capture, pause: () => Promise<unknown>): Promise<Secrets> {
  if (!learnings.has(capture)) {
    const secrets = new Secrets();
    learnings.set(capture, { secrets, mask: new CaptureMask(capture, secrets), turn: Promise.resolve() });
  }
  const learning = learnings.get(capture)!;
  const { secrets, mask, turn } = learning;
  const limit = capture.length;
  async function catchUp(): Promise<void> {
    await mask.step(limit);
    while (mask.done.records < limit) await pause().then(() => mask.step(limit));
  }
  await (learning.turn = turn.then(catchUp, catchUp));
  return secrets.fork();
}
