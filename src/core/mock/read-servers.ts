/** Finds the servers in a capture, and reads what each of them was asked and said. */
import { bindingOf } from '../a2a/bindings';
import { isCard } from '../a2a/card/card';
import type { Agent } from '../a2a/card/interfaces';
import { headerValue } from '../capture/headers';
import type { ProtocolId } from '../capture/records';
import { placeOf, type Connection } from '../model/connection';
import { carrierOf, type Exchange } from '../model/exchanges/exchange';
import type { Operation } from '../model/operations/operation';
import type { Payloads } from '../model/rows/payloads';
import { webUrl } from '../net/address';
import type { Pause } from '../net/ports/time-slices';
import { a2aProtocol } from './a2a/protocol';
import { getOrAdd } from './call-index';
import { McpProtocol } from './mcp/protocol';
import { TakeReader } from './take-reader';

/** Where a server that had no path of its own is served. */
const DEFAULT_PATH = { mcp: '/mcp', a2a: '/' };

export interface RecordedServer {
  /** The latest connection to it. */
  connection: Connection;
  /** Absent for an agent. */
  mcp: McpProtocol | undefined;
  agent: Agent | undefined;
  paths: Set<string>;
  reader: TakeReader;
}

/** The address that a call went to, without a binding's route or the query. */
function endpointOf(exchange: Exchange): string {
  const { method, url, headers, protocol } = (carrierOf(exchange) ?? exchange).request;
  const binding = protocol === 'a2a' && webUrl(url) ? bindingOf(exchange) : undefined;
  const route =
    binding?.protobuf?.methodAt(url) ??
    binding?.routes?.match(method, url, headerValue(headers, 'a2a-version'));
  return route?.url ?? url.split('?')[0]!;
}

/** The last card that each connection got. */
function cardsIn({ model }: Payloads): Map<string, Agent> {
  const cards = new Map<string, Agent>();
  for (const { request, document, interference } of model.exchanges.values()) {
    const cardUrl =
      document && request.protocol === 'a2a' && request.probe === undefined && webUrl(request.url);
    if (cardUrl && isCard(document) && !interference?.alteration)
      cards.set(request.connection, { card: document, cardUrl });
  }
  return cards;
}

/** Several connections to one server, as after a reload or a restart, make one server. */
export async function readServers(payloads: Payloads, pause: Pause): Promise<RecordedServer[]> {
  const { rows } = payloads.model;
  const cards = cardsIn(payloads);
  const servers = new Map<string, RecordedServer>();
  /** The time that a tap has kept each operation's messages back, which is no part of the server's pace. */
  const heldFor = new Map<Operation | undefined, number>();
  const byEndpoint = new Map<string, RecordedServer>();

  function serverAt(connection: Connection, protocol: ProtocolId, endpoint: string): RecordedServer {
    const agent = protocol === 'a2a' ? cards.get(connection.id) : undefined;
    const url = webUrl(endpoint);
    const place = url ? placeOf(agent?.cardUrl.href ?? endpoint) : `${endpoint} ${connection.name}`;
    const server = getOrAdd(servers, `${protocol} ${place}`, () => {
      const mcp = protocol === 'mcp' ? new McpProtocol() : undefined;
      return { connection, mcp, agent, paths: new Set<string>(), reader: new TakeReader(mcp ?? a2aProtocol) };
    });
    if (endpoint !== agent?.cardUrl.href) server.paths.add(url?.pathname ?? DEFAULT_PATH[protocol]);
    return Object.assign(server, { connection, agent });
  }

  for (let row = 0; row < rows.length; row++) {
    await pause();
    const { exchange, connection, from, operation, intervention, isInjected } = rows.classOf(row);
    const { partner } = intervention ?? {};
    if (partner && partner.row < row && operation)
      heldFor.set(operation, (heldFor.get(operation) ?? 0) + intervention!.at - partner.at);
    const { protocol, probe } = exchange?.request ?? {};
    const isPush = exchange?.request.channel === 'webhook';
    if (!exchange || !protocol || probe !== undefined || connection.serves !== undefined || isPush) continue;
    const agent = cards.get(connection.id);
    if (agent && exchange.document === agent.card) serverAt(connection, 'a2a', agent.cardUrl.href);
    const envelope = (await payloads.read(row))?.envelope;
    if (!envelope) continue;
    const endpoint = endpointOf(exchange);
    const { reader } = getOrAdd(byEndpoint, `${connection.id} ${protocol} ${endpoint}`, () =>
      serverAt(connection, protocol, endpoint),
    );
    const message = { envelope, exchange, row, at: rows.at(row) - (heldFor.get(operation) ?? 0) };
    if (from === 'server') {
      if (!isInjected) reader.fromServer(message);
      continue;
    }
    const take = reader.fromClient(message);
    // What the client got is then not what the server would have said.
    if (take && (exchange.interference?.alteration ?? operation?.interference?.alteration))
      reader.leaveOut(take);
  }
  return [...servers.values()];
}
