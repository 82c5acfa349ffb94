import { sessionIn } from '../../capture/headers';
import type { Cause, Header, Transport } from '../../capture/records';
import { notificationText, requestText, responseText } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { compact } from '../../json/text';
import type { CatalogItem } from '../../model/catalog';
import { isSuccess, type Exchange } from '../../model/exchanges/exchange';
import type { AdvertisedAddress } from '../../net/client/advertised-address';
import type { Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { Probes } from '../../net/transport/probes';
import type { Priority } from '../../net/transport/slots';
import type { Transfer } from '../../net/transport/transfer';
import { withMeta } from '../meta';
import { mirroredHeaders } from '../mirrored-headers';
import {
  CLIENT_INFO,
  LEGACY_CAPABILITIES,
  metaKey,
  MODERN_CAPABILITIES,
  MODERN_REVISION,
} from '../revisions';
import { resumption } from '../transports/resumption';

/** How messages travel. Only Streamable HTTP has no carrier, and only HTTP+SSE an endpoint. */
export interface Link {
  transport: Transport;
  carrier?: Transfer;
  endpoint?: AdvertisedAddress;
}

/** Writes MCP messages for the revision and the transport in use. */
export class Session {
  link: Link = { transport: 'streamable-http' };
  /** Absent during the legacy handshake. */
  revision: string | undefined = MODERN_REVISION;
  isModern = true;
  sessionId: string | undefined;
  /** The latest session in which a request was served. */
  servedSessionId: string | undefined;
  logLevel: string | undefined;
  roots: string[] = [];
  /** Told of every exchange that ends, to see whether the session still stands. */
  onEnded: ((exchange: Exchange) => void) | undefined;
  #lastId = 0;

  constructor(readonly live: LiveConnection) {}

  /** For a session from before a reload, in which no id may be used again. */
  static continuing(live: LiveConnection): Session {
    const session = new Session(live);
    for (const { call, request } of live.recorder.model.exchanges.values()) {
      if (request.connection === live.connection.id && Number.isSafeInteger(call?.id.value))
        session.#lastId = Math.max(session.#lastId, call!.id.number!);
    }
    return session;
  }

  useModern(): void {
    this.isModern = true;
    this.revision = MODERN_REVISION;
    this.sessionId = undefined;
  }

  useLegacy(revision?: string, sessionId?: string): void {
    this.isModern = false;
    this.revision = revision;
    this.sessionId = sessionId;
  }

  /** Undoes a handshake that failed. Stateless work is still going on, and must keep its revision. */
  unlink(wasStateless: boolean): void {
    this.link.carrier?.close('the handshake failed');
    if (!wasStateless) return;
    this.link = { transport: 'streamable-http' };
    this.useModern();
  }

  /** Only there does closing a response cancel its request. */
  get isStateless(): boolean {
    return this.isModern && !this.link.carrier;
  }

  get capabilities(): string {
    return compact(
      this.live.pins.capabilities ??
        JSON.stringify(this.isModern ? MODERN_CAPABILITIES : LEGACY_CAPABILITIES),
    );
  }

  get rootsResult(): string {
    return JSON.stringify({ roots: this.roots.map((uri) => ({ uri })) });
  }

  tool(name: string | undefined): CatalogItem | undefined {
    return this.live.connection.catalog.tools.find((tool) => tool.name === name);
  }

  request(method: string, params: string | undefined, cause: Cause, priority: Priority): Transfer {
    const request = this.prepare(method, params, {
      takesId: true,
      wantsProgress: cause.operation !== undefined && priority === 'lasting',
    });
    return this.send(request, cause, priority);
  }

  notify(method: string, params: string | undefined, cause: Cause, priority: Priority): Transfer {
    const headers = this.isStateless ? mirroredHeaders(method, Json.parse('{}'), undefined) : [];
    return this.send(this.#message(notificationText(method, params), headers), cause, priority);
  }

  /** `id` and `value` are JSON text. */
  respond(id: string, outcome: 'result' | 'error', value: string, cause: Cause): Transfer {
    return this.send(this.#message(responseText(id, outcome, value)), cause, 'brief');
  }

  /** Resolves once the server has answered, or has had long enough to. */
  async end(): Promise<void> {
    if (this.sessionId === undefined) return;
    // Its streams will end, which is then no news.
    this.onEnded = undefined;
    await new Probes(this.live).ask({
      ...this.http('DELETE', []),
      purpose: 'end the session',
      cause: {},
      priority: 'brief',
    });
  }

  prepare(
    method: string,
    params: string | undefined,
    { takesId, wantsProgress }: { takesId: boolean; wantsProgress: boolean },
  ): Prepared {
    const id = this.#lastId + 1;
    if (takesId) this.#lastId = id;
    // Without a token a server reports no progress, and some send not even their headers.
    const meta = {
      progressToken: wantsProgress ? String(id) : undefined,
      ...(this.isModern && this.#modernMeta()),
    };
    const fullParams = withMeta(params, meta);
    const body = requestText(id, method, fullParams);
    if (!this.isStateless) return this.#message(body);
    const json = Json.parse(fullParams!);
    const schema = method === 'tools/call' ? this.tool(json.get('name').string)?.call?.schema : undefined;
    return this.#message(body, mirroredHeaders(method, json, schema));
  }

  /** A request to the endpoint of Streamable HTTP. */
  http(method: string, headers: Header[]): Prepared {
    // 2025-03-26 has no version header, and such a server's CORS list may not allow one.
    if (this.revision && this.revision > '2025-03-26') headers.push(['MCP-Protocol-Version', this.revision]);
    if (this.sessionId !== undefined) headers.push(['Mcp-Session-Id', this.sessionId]);
    return { method, url: this.live.address.href, headers, protocol: 'mcp' };
  }

  send(request: Prepared, cause: Cause, priority: Priority): Transfer {
    const canResume = !this.isModern && !this.link.carrier;
    const continuation = canResume ? resumption(this, cause, priority) : undefined;
    const transfer = this.live.send({ ...request, cause, priority, continuation });
    void transfer.ended.then((exchange) => {
      if (!exchange) return;
      if (isSuccess(exchange)) this.servedSessionId = sessionIn(exchange.request.headers);
      this.onEnded?.(exchange);
    });
    return transfer;
  }

  #modernMeta(): Record<string, string | undefined> {
    return {
      [metaKey('protocolVersion')]: JSON.stringify(this.revision),
      [metaKey('clientInfo')]: JSON.stringify(CLIENT_INFO),
      [metaKey('clientCapabilities')]: this.capabilities,
      [metaKey('logLevel')]: this.logLevel && JSON.stringify(this.logLevel),
    };
  }

  #message(body: string, mirrored: Header[] = []): Prepared {
    const { transport, carrier, endpoint } = this.link;
    const json: Header = ['Content-Type', 'application/json'];
    if (endpoint)
      return { method: 'POST', url: endpoint.url, headers: [json], body, carrier, protocol: 'mcp' };
    if (!carrier) {
      const request = this.http('POST', [json, ['Accept', 'application/json, text/event-stream']]);
      return { ...request, headers: [...request.headers, ...mirrored], body };
    }
    // On stdio a line break ends the message, and JSON has none but between its tokens.
    const framed = transport === 'stdio' ? `${body.replace(/[\r\n]/g, ' ')}\n` : body;
    return {
      method: 'SEND',
      url: this.live.address.href,
      headers: [],
      body: framed,
      carrier,
      protocol: 'mcp',
    };
  }
}
