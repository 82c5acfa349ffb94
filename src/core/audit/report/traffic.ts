import { sessionIn } from '../../capture/headers';
import type { Json } from '../../json/json';
import type { Connection } from '../../model/connection';
import { isStream, isSuccess, type Exchange } from '../../model/exchanges/exchange';
import type { Model } from '../../model/model';
import type { RowClass } from '../../model/rows/row-index';
import type { Access } from '../access';

/** What a connection's ordinary traffic shows, with no probe. */
export interface Traffic extends Access {
  /** Each of these is the first exchange of its kind. */
  withSession: Exchange | undefined;
  withEventIds: Exchange | undefined;
  stream: Exchange | undefined;
  listening: Exchange | undefined;
  carrier: Exchange | undefined;
  answered: Exchange | undefined;
  /** Its call became a task, which the server keeps between requests. */
  withTask: Exchange | undefined;
  /** On which the server made a request of its own, other than a ping. */
  asking: Exchange | undefined;
  /** The first row in which the server asked for or announced something, by method. */
  fromServer: Map<string, number>;
  /** The row in which the server described itself, and the capabilities that it declared there. */
  serverInfo: { row: number; capabilities: Json } | undefined;
}

/** Rows in which a server asked for or announced something: the first of each class, with that class. */
export type ServerRows = [row: number, RowClass][];

export function serverRowsIn({ rows }: Model): Map<Connection, ServerRows> {
  const found = new Map<Connection, ServerRows>();
  for (const first of rows.firsts()) {
    const [, { connection, from, kind, state }] = first;
    const isWanted =
      state === 'input-required' || (from === 'server' && (kind === 'request' || kind === 'notification'));
    if (isWanted && !found.get(connection)?.push(first)) found.set(connection, [first]);
  }
  return found;
}

export function trafficOf(
  model: Model,
  connection: Connection,
  access: Access,
  serverRows: ServerRows,
  serverInfo: Traffic['serverInfo'],
): Traffic {
  const exchanges = model.exchanges
    .of(connection.id)
    .filter(
      ({ request, interference }) =>
        !interference?.alteration && request.protocol === connection.identity?.protocol,
    );
  const fromServer = new Map<string, number>();
  let asking: Exchange | undefined;
  for (const [row, { from, kind, method, exchange, isInjected }] of serverRows) {
    const isServers = !isInjected && from === 'server' && (kind === 'request' || kind === 'notification');
    if (isServers && method !== undefined && !fromServer.has(method)) fromServer.set(method, row);
    if (isServers && kind === 'request' && method !== 'ping') asking ??= exchange;
  }
  return {
    ...access,
    withTask: exchanges.find(({ operation }) => operation?.taskId !== undefined),
    withSession: exchanges.find(({ request, response }) =>
      [response, request].some((head) => sessionIn(head?.headers) !== undefined),
    ),
    withEventIds: exchanges.find(({ sse }) => sse.lastId),
    stream: exchanges.find((exchange) => isStream(exchange) && exchange.eventCount > 0),
    listening: exchanges.find(
      (exchange) =>
        exchange.request.method === 'GET' && exchange.request.follows === undefined && isStream(exchange),
    ),
    carrier: exchanges.find((exchange) => exchange.isCarrier && exchange.request.channel !== 'webhook'),
    answered: exchanges.find(
      (exchange) => exchange.call?.hasResult && (exchange.carrier || isSuccess(exchange)),
    ),
    asking,
    fromServer,
    serverInfo,
  };
}
