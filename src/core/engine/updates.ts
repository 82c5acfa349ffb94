import { sleep } from '../net/ports';
import type { EngineContext } from './context';

/** The state of the capture when a view was last updated. */
export interface Update {
  version: number;
  rows: number;
  classes: number;
  /** How far new classes have run ahead of `CLASSES_PER_SECOND`. */
  backlog: number;
  at: number;
  /** The update was delayed, because rows came faster than the view can show them. */
  wasHeld: boolean;
}

export interface UpdateApi {
  /**
   * Like `nextChange`, but delays the update while rows of known classes come faster than `rowsPerSecond`. A row of a
   * new class, such as a result, a question or an action, is reported at once. In a rush of calls nearly every row is of
   * a new class, and the update waits for a lull. It never waits longer than half a second.
   */
  nextUpdate(last: Update | undefined, rowsPerSecond: number): Promise<Update>;
}

const HOLD_MS = 500;
const LULL_MS = 50;
/** A call makes about three classes, and nobody follows thirty calls a second. */
const CLASSES_PER_SECOND = 100;
/** A backlog that no handshake or sign-in reaches. */
const RUSH_BACKLOG = 100;
const NOTHING: Update = { version: 0, rows: 0, classes: 0, backlog: 0, at: 0, wasHeld: false };

export function updateApi({ changes, model: { rows }, recorder: { clock } }: EngineContext): UpdateApi {
  function backlogSince({ backlog, classes, at }: Update): number {
    const allowed = ((clock.now() - at) / 1000) * CLASSES_PER_SECOND;
    return Math.min(Math.max(backlog + rows.classCount - classes - allowed, 0), 2 * RUSH_BACKLOG);
  }

  async function untilLull(deadline: number): Promise<void> {
    for (let seen; seen !== rows.length && clock.now() < deadline; await sleep(clock, LULL_MS))
      seen = rows.length;
  }

  async function untilNewClass({ classes }: Update, deadline: number): Promise<void> {
    const timeUp = sleep(clock, deadline - clock.now()).then(() => undefined);
    while (rows.classCount === classes)
      if ((await Promise.race([timeUp, changes.after(changes.version)])) === undefined) return;
  }

  return {
    async nextUpdate(last = NOTHING, rowsPerSecond) {
      await changes.after(last.version);
      const isRush = backlogSince(last) > RUSH_BACKLOG;
      const isFlood =
        rows.classCount === last.classes &&
        (rows.length - last.rows) * 1000 > (clock.now() - last.at) * rowsPerSecond;
      if (isRush) await untilLull(last.at + HOLD_MS);
      else if (isFlood) await untilNewClass(last, last.at + HOLD_MS);
      return {
        version: changes.version,
        rows: rows.length,
        classes: rows.classCount,
        backlog: backlogSince(last),
        at: clock.now(),
        wasHeld: isRush || isFlood,
      };
    },
  };
}
