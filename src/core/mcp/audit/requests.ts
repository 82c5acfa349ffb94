import type { Prober } from '../../audit/prober';
import type { Header } from '../../capture/records';
import { notificationText, requestText } from '../../framing/json-rpc';
import type { Prepared } from '../../net/client/driver';
import type { Transfer } from '../../net/transport/transfer';
import { CLIENT_INFO, metaKey, MODERN_REVISION } from '../revisions';

const JSON_BODY: Header = ['Content-Type', 'application/json'];
const CLIENT = { ...CLIENT_INFO, name: `${CLIENT_INFO.name}-audit` };

/** Builds an audit's requests. They declare no capability, so that the server sends no request of its own. */
export class ProbeRequests {
  constructor(
    readonly version: string,
    readonly prober: Prober,
  ) {}

  /** The headers that a client of this revision sends over Streamable HTTP. */
  static headersOf(version: string): Header[] {
    const names = [
      ...(version > '2025-03-26' ? ['MCP-Protocol-Version'] : []),
      ...(version === MODERN_REVISION ? ['Mcp-Method', 'Mcp-Name'] : []),
    ];
    return [JSON_BODY, ...names.map((name): Header => [name, ''])];
  }

  post(url: string, method: string, session?: string): Prepared {
    const headers: Header[] = [JSON_BODY, ['Accept', 'application/json, text/event-stream']];
    if (method !== 'initialize') headers.push(...this.sessionHeaders(session));
    if (this.version === MODERN_REVISION) headers.push(['Mcp-Method', method]);
    return { method: 'POST', url, headers, body: this.#body(method), protocol: 'mcp' };
  }

  /** On a socket, or to the endpoint of an HTTP+SSE stream. */
  via(carrier: Transfer, url: string, method: string): Prepared {
    const isSocket = carrier.exchange!.request.channel !== undefined;
    const how = isSocket ? { method: 'SEND', headers: [] } : { method: 'POST', headers: [JSON_BODY] };
    return { ...how, url, carrier, body: this.#body(method), protocol: 'mcp' };
  }

  sessionHeaders(session: string | undefined): Header[] {
    const headers: Header[] = this.version > '2025-03-26' ? [['MCP-Protocol-Version', this.version]] : [];
    return session === undefined ? headers : [...headers, ['Mcp-Session-Id', session]];
  }

  #body(method: string): string {
    if (method.startsWith('notifications/')) return notificationText(method);
    const { version } = this;
    const meta = {
      [metaKey('protocolVersion')]: version,
      [metaKey('clientInfo')]: CLIENT,
      [metaKey('clientCapabilities')]: {},
    };
    const params =
      method === 'initialize'
        ? { protocolVersion: version, capabilities: {}, clientInfo: CLIENT }
        : version === MODERN_REVISION
          ? { _meta: meta }
          : {};
    return requestText(this.prober.nextId(), method, JSON.stringify(params));
  }
}
