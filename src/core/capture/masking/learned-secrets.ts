import type { Capture } from '../capture';
import { CaptureMask } from './capture-mask';
import { Secrets } from './secrets';

interface Learning {
  secrets: Secrets;
  mask: CaptureMask;
  /** The latest scan, which the next one waits for. */
  turn: Promise<unknown>;
}

/** A step's masked copies are of no use here. In small steps they are gone before the garbage collector would keep them. */
const STEP_RECORDS = 500;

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
  const step = (): Promise<unknown> => mask.step(Math.min(mask.done.records + STEP_RECORDS, limit));
  async function catchUp(): Promise<void> {
    await step();
    while (mask.done.records < limit) await pause().then(step);
  }
  await (learning.turn = turn.then(catchUp, catchUp));
  return secrets.fork();
}
