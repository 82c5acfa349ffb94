import type { Connection } from '../../model/connection';
import type { EngineContext } from '../context';
import type { FingerprintStore } from './fingerprint-store';

export interface LastSeen {
  /** Waits for the comparisons that are due. */
  compared(): Promise<void>;
  markRead(connection: Connection): Promise<void>;
}

/**
 * Compares each catalog that we ask for with the last one from its server. Files and taps are left out, since their
 * traffic may be older than what is stored.
 */
export function watchCatalogs(context: EngineContext, store: FingerprintStore | undefined): LastSeen {
  if (!store) return { compared: async () => {}, markRead: async () => {} };
  const versions = new WeakMap<Connection, number>();
  const { backlog } = context.model;
  let turn = Promise.resolve();

  function compared(): Promise<void> {
    if (backlog.isBehind) {
      backlog.catchUp();
      context.changes.announce();
    }
    return turn;
  }

  function inTurn(connection: Connection, step: 'noteChanges' | 'markRead'): Promise<void> {
    const done = turn.then(async () => {
      const changes = await import('./changes');
      await changes[step](context, connection, store!).catch((error: Error) => {
        changes.sayNotKept(context, connection, error);
        throw error;
      });
    });
    // The page itself reports code that fails to load.
    turn = done.catch(() => {});
    return done;
  }

  context.capture.subscribe(() => {
    for (const { live, driver } of context.active.values()) {
      const { connection } = live;
      if (!driver || versions.get(connection) === connection.catalogVersion) continue;
      versions.set(connection, connection.catalogVersion);
      void inTurn(connection, 'noteChanges');
    }
  });
  return { compared, markRead: (connection) => inTurn(connection, 'markRead') };
}
