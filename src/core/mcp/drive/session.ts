import { sessionIn } from '../../capture/headers';
import type { Cause } from '../../capture/records';
import { notificationText, requestText, responseText } from '../../framing/json-rpc';
import { compact } from '../../json/text';
import type { CatalogItem } from '../../model/catalog';
import { isSuccess, type Exchange } from '../../model/exchanges/exchange';
import type { Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { Probes, type Probe } from '../../net/transport/probes';
import type { Priority } from '../../net/transport/slots';
import type { Transfer } from '../../net/transport/transfer';
import { APP_MIME_TYPE } from '../apps/tool-meta';
import { withMeta } from '../meta';
import { CLIENT_INFO, JUNE_2025, metaKey, MODERN_REVISION, NOVEMBER_2025 } from '../revisions';
import { endpointRequest, streamableHttp } from '../transports/streamable-http';
import type { McpTransport } from '../transports/transport';

/** Only what the revision defines, since a strict server refuses any other member. */
function capabilitiesIn(revision: string): object {
  const modes = revision >= NOVEMBER_2025 ? { form: {}, url: {} } : {};
  const answerable = { ...(revision >= JUNE_2025 && { elicitation: modes }), sampling: {} };
  return revision === MODERN_REVISION
    ? {
        ...answerable,
        roots: {},
        extensions: { [metaKey('tasks')]: {}, [metaKey('ui')]: { mimeTypes: [APP_MIME_TYPE] } },
      }
    : { ...answerable, roots: { listChanged: true } };
}

/** The client's side of one MCP conversation. It writes messages for the revision in use, and the transport sends them. */
export class Session {
  transport: McpTransport = streamableHttp(this);
  /** Absent during the legacy handshake. */
  revision: string | undefined = MODERN_REVISION;
  /** The revision that the latest `initialize` offered. */
  offer: string = NOVEMBER_2025;
  isModern = true;
  sessionId: string | undefined;
  /** The latest session in which a request was served. */
  servedSessionId: string | undefined;
  /** The server gave no answer to `server/discover` on its last channel, so a restart does not wait for one. */
  ignoresDiscover = false;
  /** It has answered `server/discover` before, so a process that now exits on it has crashed. */
  answersDiscover = false;
  logLevel: string | undefined;
  roots: string[] = [];
  /** Is called for every exchange that ends, to find out whether the server has forgotten the session. */
  onEnded: ((exchange: Exchange) => Promise<void>) | undefined;
  /** Resolves once the tools have been listed afresh. */
  listToolsAgain: (() => Promise<void>) | undefined;
  #lastId = 0;

  constructor(readonly live: LiveConnection) {}

  /** Continues a session from before a reload, in which no request id may be used again. */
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

  /** Undoes a handshake that failed. Stateless calls and tasks are still running, and must keep their revision. */
  abortOpening(wasStateless: boolean): void {
    this.transport.carrier?.close('the handshake failed');
    if (!wasStateless) return;
    this.transport = streamableHttp(this);
    this.useModern();
  }

  /** Whether this is 2026-07-28 over HTTP, where no state ties one request to another. */
  get isStateless(): boolean {
    return this.isModern && !this.transport.carrier;
  }

  get capabilities(): string {
    const defaults = capabilitiesIn(this.isModern ? MODERN_REVISION : this.offer);
    return compact(this.live.pins.capabilities ?? JSON.stringify(defaults));
  }

  get rootsResult(): string {
    return JSON.stringify({ roots: this.roots.map((uri) => ({ uri })) });
  }

  tool(name: string | undefined): CatalogItem | undefined {
    return this.live.connection.catalog.tools.find((tool) => tool.name === name);
  }

  request(method: string, params: string | undefined, cause: Cause, priority: Priority): Transfer {
    const wantsProgress = cause.operation !== undefined && priority === 'lasting';
    return this.send(this.prepare(method, params, { takesId: true, wantsProgress }), cause, priority);
  }

  /** Sends a request that belongs to no operation, and waits for it within the time limit. */
  probe(method: string, params?: string): Promise<Probe | undefined> {
    return new Probes(this.live).attempt(`MCP ${method}`, this.request(method, params, {}, 'brief'));
  }

  notify(method: string, params: string | undefined, cause: Cause, priority: Priority): Transfer {
    return this.send(this.transport.wrap(notificationText(method, params), method, params), cause, priority);
  }

  /** `id` and `value` are JSON text. */
  respond(id: string, outcome: 'result' | 'error', value: string, cause: Cause): Transfer {
    return this.send(this.transport.wrap(responseText(id, outcome, value)), cause, 'brief');
  }

  /** Resolves once the server has answered, or has had long enough to. */
  async end(): Promise<void> {
    if (this.sessionId === undefined) return;
    // Its streams will end, which must not be taken for a lost session.
    this.onEnded = undefined;
    await new Probes(this.live).ask({ ...endpointRequest(this, 'DELETE', []), purpose: 'end the session' });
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
    return this.transport.wrap(requestText(id, method, fullParams), method, fullParams);
  }

  send(request: Prepared & { purpose?: string }, cause: Cause, priority: Priority): Transfer {
    const continuation = this.transport.continuation?.(cause, priority);
    const transfer = this.live.send({ ...request, cause, priority, continuation });
    void transfer.ended.then((exchange) => {
      if (!exchange) return;
      if (isSuccess(exchange)) this.servedSessionId = sessionIn(exchange.request.headers);
      void this.onEnded?.(exchange);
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
}
