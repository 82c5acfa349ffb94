import type { Cause, Header } from '../capture/records';
import { notificationText, requestText, responseText } from '../framing/json-rpc';
import { Json } from '../json/json';
import { textAt, withMembers } from '../json/text';
import type { CatalogItem } from '../model/catalog';
import type { Line } from '../net/line';
import type { HttpRequest } from '../net/ports';
import type { Pace } from '../net/slots';
import type { Transfer } from '../net/transfer';
import { mirroredHeaders } from './mirrored-headers';
import { CLIENT_INFO, metaKey, MODERN_CAPABILITIES, MODERN_REVISION } from './revisions';

/** Writes MCP messages for the revision in use, and posts them over Streamable HTTP. */
export class Session {
  /** Absent during the legacy handshake. */
  revision: string | undefined = MODERN_REVISION;
  isModern = true;
  sessionId: string | undefined;
  #lastId = 0;

  constructor(readonly line: Line) {}

  useLegacy(revision?: string, sessionId?: string): void {
    this.isModern = false;
    this.revision = revision;
    this.sessionId = sessionId;
  }

  tool(name: string | undefined): CatalogItem | undefined {
    return this.line.connection.catalog.tools.find((tool) => tool.name === name);
  }

  request(method: string, params: string | undefined, cause: Cause, pace: Pace): Transfer {
    const request = this.prepare(method, params, cause.operation !== undefined && pace === 'lasting');
    this.#lastId++;
    return this.#send(request, cause, pace);
  }

  notify(method: string, params: string | undefined, cause: Cause, pace: Pace): Transfer {
    return this.#send(this.#post(notificationText(method, params)), cause, pace);
  }

  respond(id: Json, outcome: 'result' | 'error', value: string, cause: Cause): Transfer {
    return this.#send(this.#post(responseText(id.text, outcome, value)), cause, 'brief');
  }

  /** The stream on which a legacy server sends what belongs to no request. */
  listen(): Transfer {
    const request = this.#http('GET', [['Accept', 'text/event-stream']]);
    return this.#send(request, {}, 'lasting', 'listen for server messages');
  }

  end(): void {
    if (this.sessionId !== undefined) this.#send(this.#http('DELETE', []), {}, 'brief', 'end the session');
  }

  /** The next request, exactly as `request` would send it. */
  prepare(method: string, params: string | undefined, wantsProgress: boolean): HttpRequest {
    const id = this.#lastId + 1;
    // Without a token a server reports no progress, and some send not even their headers.
    const meta = { ...(wantsProgress && { progressToken: id }), ...(this.isModern && this.#modernMeta()) };
    const fullParams = withMeta(params, meta);
    const request = this.#post(requestText(id, method, fullParams));
    if (!this.isModern) return request;
    const json = Json.parse(fullParams!);
    const schema = method === 'tools/call' ? this.tool(json.get('name').string)?.call?.schema : undefined;
    return { ...request, headers: [...request.headers, ...mirroredHeaders(method, json, schema)] };
  }

  #modernMeta(): object {
    return {
      [metaKey('protocolVersion')]: this.revision,
      [metaKey('clientInfo')]: CLIENT_INFO,
      [metaKey('clientCapabilities')]: MODERN_CAPABILITIES,
    };
  }

  #post(body: string): HttpRequest {
    const headers: Header[] = [
      ['Content-Type', 'application/json'],
      ['Accept', 'application/json, text/event-stream'],
    ];
    return { ...this.#http('POST', headers), body };
  }

  #http(method: string, headers: Header[]): HttpRequest {
    // 2025-03-26 has no version header, and such a server's CORS list may not allow one.
    if (this.revision && this.revision > '2025-03-26') headers.push(['MCP-Protocol-Version', this.revision]);
    if (this.sessionId !== undefined) headers.push(['Mcp-Session-Id', this.sessionId]);
    return { method, url: this.line.address.href, headers };
  }

  #send(request: HttpRequest, cause: Cause, pace: Pace, purpose?: string): Transfer {
    return this.line.send({ ...request, protocol: 'mcp', cause, pace, purpose });
  }
}

/** Adds to `_meta` whatever the user has not set there. */
function withMeta(params: string | undefined, defaults: object): string | undefined {
  const meta = textAt(params, '_meta') ?? '{}';
  const missing = Object.entries(defaults).filter(([key]) => textAt(meta, key) === undefined);
  if (missing.length === 0 || !meta.startsWith('{')) return params;
  const additions = Object.fromEntries(missing.map(([key, value]) => [key, JSON.stringify(value)]));
  return withMembers(params ?? '{}', { _meta: withMembers(meta, additions) });
}
