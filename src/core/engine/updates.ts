import { sleep } from '../net/ports';
import type { EngineContext } from './context';

/** The state of the capture when a view was last updated. */
export interface Update {
  version: number;
  rows: number;
  classes: number;
  /** How far new classes have run ahead of `CLASSES_PER_SECOND`. */
  backlog: number;
  /** It differs from the last update's if there is something that must not wait. */
  urgent: string;
  at: number;
  /** The update was delayed, because rows came faster than the view can show them. */
  wasHeld: boolean;
}

export interface UpdateApi {
  /**
   * Like `nextChange`, but delays the update by up to half a second: until a row of a new class while rows of known
   * classes come faster than `rowsPerSecond`, and until a lull in a rush of calls, where nearly every row is of a new
   * class. A question, a held message, an action and the selected operation's state are always reported at once.
   */
  nextUpdate(last: Update | undefined, rowsPerSecond: number): Promise<Update>;
  /** Says which operation's result the user is looking at. */
  selectOperation(id: string | undefined): void;
}

const HOLD_MS = 500;
const LULL_MS = 50;
/** A call makes about three classes, and nobody follows thirty calls a second. */
const CLASSES_PER_SECOND = 100;
/** A backlog that no handshake or sign-in reaches. */
const RUSH_BACKLOG = 100;
const NOTHING: Update = { version: 0, rows: 0, classes: 0, backlog: 0, urgent: '', at: 0, wasHeld: false };

export function updateApi({ changes, model, recorder: { clock }, hubs }: EngineContext): UpdateApi {
  const { rows, operations } = model;
  let selected = '';

  function urgentNow(): string {
    const held = hubs()?.state.held ?? [];
    const steps = operations.get(selected)?.trail.length;
    return [rows.operations.interactions, held.length, held.at(-1)?.id, selected, steps].join();
  }

  function backlogSince({ backlog, classes, at }: Update): number {
    const allowed = ((clock.now() - at) / 1000) * CLASSES_PER_SECOND;
    return Math.min(Math.max(backlog + rows.classCount - classes - allowed, 0), 2 * RUSH_BACKLOG);
  }

  async function untilLull(deadline: number): Promise<void> {
    for (let seen; seen !== rows.length && clock.now() < deadline; await sleep(clock, LULL_MS))
      seen = rows.length;
  }

  async function holdBack({ urgent }: Update, end: Promise<void>, isOver = () => false): Promise<void> {
    while (urgentNow() === urgent && !isOver())
      if ((await Promise.race([end, changes.after(changes.version)])) === undefined) return;
  }

  return {
    async nextUpdate(last = NOTHING, rowsPerSecond) {
      await changes.after(last.version);
      const isRush = backlogSince(last) > RUSH_BACKLOG;
      const isFlood =
        rows.classCount === last.classes &&
        (rows.length - last.rows) * 1000 > (clock.now() - last.at) * rowsPerSecond;
      const deadline = last.at + HOLD_MS;
      if (isRush) await holdBack(last, untilLull(deadline));
      else if (isFlood)
        await holdBack(last, sleep(clock, deadline - clock.now()), () => rows.classCount !== last.classes);
      return {
        version: changes.version,
        rows: rows.length,
        classes: rows.classCount,
        backlog: backlogSince(last),
        urgent: urgentNow(),
        at: clock.now(),
        wasHeld: isRush || isFlood,
      };
    },

    selectOperation(id = '') {
      selected = id;
      changes.announce();
    },
  };
}
