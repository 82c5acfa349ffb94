import type { Diagnosis, Header, Pins } from '../capture/records';
import type { Catalog, CatalogItem } from '../model/catalog';
import type { Connection } from '../model/connection';
import { isUnfinished } from '../model/states';
import { Line } from '../net/line';
import type { Setting } from '../net/notices';
import { sleep } from '../net/ports';
import { Recovery } from '../net/recovery';
import { UsageError } from '../net/usage-error';
import { connectionView, type ConnectionView } from './connection-view';
import type { EngineContext, Live } from './context';
import { detect, STOPPED } from './detect';
import { openLine } from './open-line';

const CANCEL_GRACE_MS = 1000;

export type ConnectResult = { connection: ConnectionView } | { diagnosis: Diagnosis; wasStopped: boolean };

export type SettingView = Omit<Setting, 'set'>;

export interface ConnectionApi {
  connect(address: string, headers?: Header[], pins?: Pins): Promise<ConnectResult>;
  /** For one that is lost. It starts a process again. Resolves to whether it worked. */
  reconnect(connection: string): Promise<boolean>;
  /** Resolves once its last requests have ended. */
  disconnect(connection: string): Promise<void>;
  /** Takes a choice of a notice, or with none dismisses it. */
  choose(connection: string, notice: string, choice?: string): void;
  settings(connection: string): SettingView[];
  set(connection: string, setting: string, value: string): Promise<void>;
  connections(): ConnectionView[];
  /** Whether closing it would lose sight of any work. */
  isBusy(connection: string): boolean;
  /** What has arrived so far. */
  catalog(connection: string): Catalog;
  wholeCatalog(connection: string): Promise<Catalog>;
  methods(connection: string): CatalogItem[];
}

export function connectionApi({ model, recorder, changes, live }: EngineContext): ConnectionApi {
  const view = (connection: Connection): ConnectionView =>
    connectionView(connection, live.get(connection.id));

  function find(id: string): Connection {
    const connection = model.connections.get(id);
    if (!connection) throw new UsageError(`There is no connection “${id}”.`);
    return connection;
  }

  function start(entry: Live): void {
    entry.catalogLoading = entry.driver?.start().finally(() => {
      entry.catalogLoading = undefined;
      changes.announce();
    });
  }

  return {
    async connect(address, headers = [], pins = {}) {
      const line = openLine(recorder, address, headers, pins);
      if (!(line instanceof Line)) return { diagnosis: line, wasStopped: false };
      const entry: Live = { line, rawPilots: new Map() };
      live.set(line.connection.id, entry);

      const found = await detect(line);
      if (line.isClosed) return { diagnosis: STOPPED, wasStopped: true };
      if (!('identity' in found)) {
        live.delete(line.connection.id);
        line.setStatus({ phase: 'failed', diagnosis: found });
        line.close();
        return { diagnosis: found, wasStopped: false };
      }
      line.setStatus({ phase: 'connected', identity: found.identity });
      entry.driver = found;
      entry.recovery = new Recovery(line, found, () => start(entry));
      start(entry);
      return { connection: view(line.connection) };
    },

    reconnect: async (connection) => (await live.get(connection)?.recovery?.reconnect()) ?? false,

    async disconnect(connection) {
      const { line, driver } = live.get(find(connection).id) ?? {};
      if (!line) return;
      live.delete(connection);
      if (line.pendingCancel) await Promise.race([line.pendingCancel, sleep(line.clock, CANCEL_GRACE_MS)]);
      const wasUp = line.connection.phase === 'connected';
      line.note('disconnected', line.connection.name);
      line.setStatus({ phase: 'closed' });
      line.close(() => wasUp && driver?.farewell?.());
      await line.settled();
    },

    choose(connection, id, label) {
      const notices = live.get(connection)?.line.notices;
      const choice = notices?.get(id)?.choices.find((candidate) => candidate.label === label);
      notices?.delete(id);
      if (choice && 'take' in choice) choice.take();
      changes.announce();
    },

    settings: (connection) =>
      live
        .get(connection)
        ?.driver?.settings()
        .map(({ label, hint, control, value }) => ({ label, hint, control, value })) ?? [],

    async set(connection, label, value) {
      const setting = live
        .get(connection)
        ?.driver?.settings()
        .find((candidate) => candidate.label === label);
      if (!setting) throw new UsageError(`This connection has no setting “${label}”.`);
      await setting.set(value);
      changes.announce();
    },

    connections: () => Array.from(model.connections.values(), view),
    isBusy: (id) =>
      [...model.operations.values()].some(
        ({ connection, state }) => connection === id && isUnfinished(state),
      ),
    catalog: (connection) => find(connection).catalog,
    methods: (connection) => live.get(connection)?.driver?.methods() ?? [],

    async wholeCatalog(connection) {
      await live.get(connection)?.catalogLoading;
      return find(connection).catalog;
    },
  };
}
