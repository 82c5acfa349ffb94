import { sleep } from '../net/ports';
import type { EngineContext } from './context';

/** The state of the capture when a view was last updated. */
export interface Update {
  version: number;
  rows: number;
  classes: number;
  at: number;
  /** The update was delayed, because rows came faster than the view can show them. */
  wasHeld: boolean;
}

export interface UpdateApi {
  /**
   * Like `nextChange`, but delays the update while rows of known classes come faster than `rowsPerSecond`. A row of a
   * new class, such as a result, a question or an action, is reported at once.
   */
  nextUpdate(last: Update | undefined, rowsPerSecond: number): Promise<Update>;
}

const HOLD_MS = 500;
const NOTHING: Update = { version: 0, rows: 0, classes: 0, at: 0, wasHeld: false };

export function updateApi({ changes, model: { rows }, recorder: { clock } }: EngineContext): UpdateApi {
  return {
    async nextUpdate(last = NOTHING, rowsPerSecond) {
      let version = await changes.after(last.version);
      const elapsed = clock.now() - last.at;
      const isMoreOfTheSame = (): boolean => rows.classCount === last.classes;
      const wasHeld = isMoreOfTheSame() && (rows.length - last.rows) * 1000 > elapsed * rowsPerSecond;
      if (wasHeld) {
        const timeUp = sleep(clock, HOLD_MS - elapsed).then(() => undefined);
        while (isMoreOfTheSame()) {
          const next = await Promise.race([timeUp, changes.after(version)]);
          if (next === undefined) break;
          version = next;
        }
      }
      return { version, rows: rows.length, classes: rows.classCount, at: clock.now(), wasHeld };
    },
  };
}
