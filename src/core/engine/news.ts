import { sleep } from '../net/ports/index';
import type { EngineContext } from './context';

/** Where the capture stood when a view last heard of it. */
export interface News {
  version: number;
  rows: number;
  classes: number;
  at: number;
  /** It came late, since there were more rows than the view cares to follow. */
  wasHeld: boolean;
}

export interface NewsApi {
  /**
   * Like `nextChange`, but more of the same is held back for a while if it comes faster than `rowsPerSecond`.
   * A row of another class, such as a result, a question or an action, is news at once.
   */
  nextNews(last: News | undefined, rowsPerSecond: number): Promise<News>;
}

const HOLD_MS = 500;
const NOTHING: News = { version: 0, rows: 0, classes: 0, at: 0, wasHeld: false };

export function newsApi({ changes, model: { rows }, recorder: { clock } }: EngineContext): NewsApi {
  return {
    async nextNews(last = NOTHING, rowsPerSecond) {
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
