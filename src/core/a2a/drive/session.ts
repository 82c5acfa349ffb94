import { mergeHeaders } from '../../capture/headers';
import type { Cause, Header } from '../../capture/records';
import { requestText } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { textAt, withMembers } from '../../json/text';
import type { Exchange } from '../../model/exchanges/exchange';
import type { Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { credentialHeaders } from '../../net/credentials/index';
import type { Priority } from '../../net/transport/slots';
import type { Outgoing, FollowUp, Transfer } from '../../net/transport/transfer';
import { restRequest } from '../bindings/http-json';
import { AgentSocket, type SocketPlace } from '../bindings/websocket';
import { credentialsFor } from '../credentials';
import { isStreaming, verbOf, VERBS, type Dialect, type Verb } from '../methods';
import { isUnrouted } from './card-mismatch';

/** One of an agent's interfaces, as it is used. */
export interface Link extends Dialect {
  endpoint: { readonly url: string };
  tenant?: string | undefined;
  /** Those that a tapped client sent. */
  headers?: Header[];
}

/** Writes A2A requests for the dialect and the binding in use. */
export class Session {
  readonly socket: AgentSocket;
  canStream = true;
  /** The URIs of the extensions to ask for. */
  extensions: string[] = [];
  /** Absent for a tapped client, whose headers are borrowed instead. */
  card: Json | undefined;
  #lastId = 0;

  constructor(
    readonly live: LiveConnection,
    public link: Link,
  ) {
    this.socket = new AgentSocket(live);
  }

  /** By the names of the card's schemes. */
  get credentials(): Record<string, string> {
    return this.card ? credentialsFor(this.card, credentialHeaders(this.live)) : {};
  }

  get socketPlace(): SocketPlace {
    return { url: this.link.endpoint.url, headers: this.link.headers ?? [], credentials: this.credentials };
  }

  /** Why no request of our own may go out, if that is so. */
  get whyNotAsk(): string | undefined {
    return this.link.transport === 'websocket' ? this.socket.whyNotReopen : undefined;
  }

  nameOf(verb: Verb): string {
    return VERBS[verb][this.link.version];
  }

  request(method: string, params: string | undefined, cause: Cause, priority: Priority): Transfer {
    return this.send(method, { ...this.prepare(method, params, true), cause, priority });
  }

  send(method: string, request: Outgoing): Transfer {
    if (request.method === 'SEND') return this.socket.send(request, this.socketPlace);
    const isRestSubscription =
      request.restMethod !== undefined && !request.isRaw && verbOf(method) === 'subscribe';
    return this.live.send(
      isRestSubscription ? { ...request, continuation: (exchange) => asGet(request, exchange) } : request,
    );
  }

  prepare(method: string, given = '{}', takesId: boolean): Prepared {
    const { version, transport, endpoint, tenant, headers: borrowed = [] } = this.link;
    const id = this.#lastId + 1;
    if (takesId) this.#lastId = id;
    const params =
      tenant && textAt(given, 'tenant') === undefined
        ? withMembers(given, { tenant: JSON.stringify(tenant) })
        : given;
    const common = { protocol: 'a2a', hasManyAnswers: isStreaming(method) } as const;
    const extensions = this.extensions.join(', ');
    if (transport === 'websocket') {
      const serviceParams = extensions ? JSON.stringify({ 'A2A-Extensions': extensions }) : undefined;
      const body = withMembers(requestText(id, method, params), { serviceParams });
      return { ...common, method: 'SEND', url: endpoint.url, headers: [], body };
    }

    const request =
      transport === 'http+json'
        ? { ...restRequest(method, params, endpoint.url, version), restMethod: method }
        : { method: 'POST', url: endpoint.url, body: requestText(id, method, params) };
    const headers: Header[] = [
      ['Accept', isStreaming(method) ? 'text/event-stream, application/json' : 'application/json'],
    ];
    if (request.body !== undefined) headers.unshift(['Content-Type', 'application/json']);
    // No version header means 0.3, and such a server's CORS list may not allow one.
    if (version === '1.0') headers.push(['A2A-Version', version]);
    if (extensions) headers.push([version === '1.0' ? 'A2A-Extensions' : 'X-A2A-Extensions', extensions]);
    return { ...common, ...request, headers: mergeHeaders(borrowed, headers) };
  }
}

/** The specification's prose says POST and its proto says GET. */
function asGet(request: Outgoing, exchange: Exchange): FollowUp | undefined {
  if (!isUnrouted(exchange)) return undefined;
  const headers = request.headers.filter(([name]) => name !== 'Content-Type');
  return {
    request: { ...request, method: 'GET', headers, body: undefined },
    title: 'subscribing by GET',
    text: 'The POST route is not there.',
  };
}
