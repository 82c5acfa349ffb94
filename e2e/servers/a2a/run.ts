import { setImmediate as storeCaughtUp } from 'node:timers/promises';
import type { Publisher } from './publisher';

/** A message for the agent, whichever SDK brought it. */
export interface Turn {
  taskId: string;
  text: string;
  /** The task existed before. */
  isReply: boolean;
  out: Publisher;
  greet: () => void;
  echo: () => void;
}

/** A task that has not ended. */
export interface Run {
  taskId: string;
  script: string;
  out: Publisher;
  stop: AbortController;
  /** Absent while the task waits for a reply. */
  work?: Promise<void>;
}

/** The first run's reader stores what is published; it needs microtasks only, so one turn of the loop is enough. */
export async function ended(run: Run): Promise<void> {
  await run.work;
  await storeCaughtUp();
}
