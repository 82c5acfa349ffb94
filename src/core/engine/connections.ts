import type { Diagnosis, Header, Identity, Route } from '../capture/records';
import type { Catalog } from '../model/catalog';
import type { Connection, Phase } from '../model/connection';
import { checkHeaders, parseAddress } from '../net/address';
import { diagnoseMixedContent } from '../net/diagnose-reach';
import type { Notice } from '../net/driver';
import { Line } from '../net/line';
import { UsageError } from '../net/usage-error';
import type { EngineContext, Live } from './context';
import { detect, STOPPED } from './detect';

export interface ConnectionView {
  id: string;
  ordinal: number;
  address: string;
  name: string;
  route: Route;
  phase: Phase;
  identity: Identity | undefined;
  diagnosis: Diagnosis | undefined;
  notice: Notice | undefined;
  catalogVersion: number;
  isLoadingCatalog: boolean;
}

export type ConnectResult = { connection: ConnectionView } | { diagnosis: Diagnosis; wasStopped: boolean };

export interface ConnectionApi {
  connect(address: string, headers?: Header[]): Promise<ConnectResult>;
  disconnect(connection: string): void;
  /** Takes one of the choices in a connection's notice. */
  choose(connection: string, choice: string): void;
  connections(): ConnectionView[];
  /** What has arrived so far. */
  catalog(connection: string): Catalog;
  wholeCatalog(connection: string): Promise<Catalog>;
}

export function connectionApi({ model, recorder, changes, live }: EngineContext): ConnectionApi {
  const { pageOrigin } = recorder.network;

  function find(id: string): Connection {
    const connection = model.connections.get(id);
    if (!connection) throw new UsageError(`There is no connection “${id}”.`);
    return connection;
  }

  function view(connection: Connection): ConnectionView {
    const { id, ordinal, name, phase, identity, diagnosis, catalogVersion, record } = connection;
    const { driver, catalogLoading } = live.get(id) ?? {};
    return {
      id,
      ordinal,
      name,
      phase,
      identity,
      diagnosis,
      catalogVersion,
      address: record.address,
      route: record.route,
      notice: driver?.notice?.(),
      isLoadingCatalog: catalogLoading !== undefined,
    };
  }

  function openLine(address: string, headers: Header[]): Line | Diagnosis {
    try {
      const url = parseAddress(address);
      checkHeaders(headers, pageOrigin !== undefined);
      return diagnoseMixedContent(url, pageOrigin) ?? new Line(recorder, url, headers);
    } catch (error) {
      if (!(error instanceof UsageError)) throw error;
      return {
        title: 'This cannot be sent',
        step: 'Checking the address and the headers; nothing was sent',
        cause: error.message,
        action: 'Correct it and connect again. An address looks like http://localhost:3000/mcp.',
      };
    }
  }

  return {
    async connect(address, headers = []) {
      const line = openLine(address, headers);
      if (!(line instanceof Line)) return { diagnosis: line, wasStopped: false };
      const connection = line.connection.id;
      const entry: Live = { line };
      live.set(connection, entry);

      const found = await detect(line);
      if (line.isClosed) return { diagnosis: STOPPED, wasStopped: true };
      if (!('identity' in found)) {
        live.delete(connection);
        line.close();
        recorder.record({ type: 'status', connection, phase: 'failed', diagnosis: found });
        return { diagnosis: found, wasStopped: false };
      }
      recorder.record({ type: 'status', connection, phase: 'connected', identity: found.identity });
      entry.driver = found;
      entry.catalogLoading = found.start().finally(() => {
        entry.catalogLoading = undefined;
        changes.announce();
      });
      return { connection: view(line.connection) };
    },

    disconnect(connection) {
      const { line, driver } = live.get(find(connection).id) ?? {};
      if (!line) return;
      live.delete(connection);
      line.note('disconnected', line.connection.name);
      recorder.record({ type: 'status', connection, phase: 'closed' });
      line.close(() => driver?.farewell?.());
    },

    choose: (connection, choice) => live.get(connection)?.driver?.choose?.(choice),
    connections: () => Array.from(model.connections.values(), view),
    catalog: (connection) => find(connection).catalog,

    async wholeCatalog(connection) {
      await live.get(connection)?.catalogLoading;
      return find(connection).catalog;
    },
  };
}
