import { sleep } from '../../net/ports';
import { startSlice } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';

/** Time for the page to ask for what has just come. */
const HEAD_START_MS = 100;
const BUSY_WAIT_MS = 30;
/** A task that comes back later than this has waited for other work. */
const IDLE_MS = 4;

/** Runs the checks that trail, in slices. While the engine has other work, they get only a slice now and then. */
export function catchUpWhenIdle(context: EngineContext): void {
  const { capture, model, changes, recorder } = context;
  const { clock } = recorder;
  let isAtWork = false;

  async function catchUp(): Promise<void> {
    isAtWork = true;
    await sleep(clock, HEAD_START_MS);
    while (model.backlog.isBehind && !context.isHungUp) {
      const before = clock.now();
      await clock.nextTask();
      if (clock.now() - before > IDLE_MS) await sleep(clock, BUSY_WAIT_MS);
      model.backlog.catchUp(startSlice(clock));
    }
    isAtWork = false;
    changes.announce();
  }

  capture.subscribe(() => {
    if (model.backlog.isBehind && !isAtWork) void catchUp();
  });
}
