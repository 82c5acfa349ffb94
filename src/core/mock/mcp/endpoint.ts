/** Serves one recorded MCP server on every transport, whichever it was recorded on. */
import { INVALID_REQUEST, METHOD_NOT_FOUND, type Envelope } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { metaIn } from '../../mcp/meta';
import { decodeHeaderValue, mirroredValues } from '../../mcp/mirrored-headers';
import {
  HEADER_MISMATCH,
  isModernError,
  knownRevision,
  MODERN_REVISION,
  NOVEMBER_2025,
  SESSION_HEADER,
  VERSION_HEADER,
} from '../../mcp/revisions';
import { BoundedMap } from '../../model/bounded-map';
import { randomId } from '../../net/random-id';
import { errorReply, type Asked, type LiveCall, type Reply } from '../protocol';
import { MAX_REMEMBERED, type Responder } from '../responder';
import { SessionlessClients } from '../sessionless-clients';
import {
  jsonResponse,
  messageText,
  PendingResponse,
  respond,
  type Endpoint,
  type MockChannel,
} from '../wire';
import type { McpServer } from './dispatch';
import { LEGACY, MODERN, type McpProtocol } from './protocol';
import { envelopesIn, McpSession } from './session';

const refusal = (status: number, message: string): Response =>
  jsonResponse(status, messageText(errorReply(INVALID_REQUEST, message), 'null'));

/** 2026-07-28 gives some errors a status of their own. */
function statusOf({ type, body }: Reply, asked: Asked | undefined): number {
  const code = type === 'error' ? Json.parse(body).get('code').number : undefined;
  if (isModernError(code)) return 400;
  return code === METHOD_NOT_FOUND && asked?.dialect === MODERN ? 404 : 200;
}

/** Refuses headers that are wrong, as a server must. One that is missing is let pass, for the sake of curl. */
function headerFault(headers: Headers, envelope: Envelope): string | undefined {
  if (envelope.type !== 'request') return undefined;
  const { id, method, params } = envelope;
  const stated = metaIn(params, 'protocolVersion');
  if (!stated.exists) {
    const version = headers.get(VERSION_HEADER);
    const isKnown = version === null || method === 'initialize' || knownRevision(version);
    return isKnown
      ? undefined
      : messageText(errorReply(INVALID_REQUEST, `${VERSION_HEADER} names no revision of MCP.`), id.text);
  }
  const wrong = [[VERSION_HEADER, stated] as const, ...mirroredValues(method, params, undefined)].find(
    ([name, value]) => headers.has(name) && decodeHeaderValue(headers.get(name)!) !== value.string,
  );
  return wrong && messageText(errorReply(HEADER_MISMATCH, `${wrong[0]} does not match the body.`), id.text);
}

function revisionsIn({ script }: Responder): Map<string, string> {
  const revisions = new Map<string, string>();
  for (const { asked, steps } of script.takes.map(({ opening }) => opening)) {
    const result = steps.find(({ type }) => type === 'result');
    if (!result) continue;
    if (asked.dialect === MODERN) revisions.set(MODERN, MODERN_REVISION);
    else if (asked.method === 'initialize')
      revisions.set(LEGACY, Json.parse(result.body).get('protocolVersion').string ?? NOVEMBER_2025);
    else if (!revisions.has(LEGACY)) revisions.set(LEGACY, `${NOVEMBER_2025} or earlier`);
  }
  return revisions;
}

export class McpEndpoint implements Endpoint {
  readonly hasRoutes = false;
  readonly subprotocol = 'mcp';
  readonly path: string;
  readonly #server: McpServer;
  readonly #sessions = new BoundedMap<{ session: McpSession; stream?: PendingResponse }>(MAX_REMEMBERED);
  /** The streams of HTTP+SSE, which are channels with their other direction in POSTs. */
  readonly #channels = new Map<string, MockChannel>();
  readonly #sessionless: McpSession;

  constructor(
    protocol: McpProtocol,
    responder: Responder,
    readonly paths: string[],
  ) {
    this.path = paths[0]!;
    this.#server = { protocol, responder, revisions: revisionsIn(responder) };
    this.#sessionless = new McpSession(this.#server, new SessionlessClients());
  }

  get speaks(): string {
    return `MCP ${[...this.#server.revisions.values()].join(' and ')}`;
  }

  openChannel(send: (text: string) => void): MockChannel {
    const session = new McpSession(this.#server);
    session.side = send;
    const stream = { write: (text: string) => send(text), end() {} };
    return {
      receive(text) {
        const envelopes = envelopesIn(text);
        if (typeof envelopes === 'string') return send(envelopes);
        for (const envelope of envelopes) session.receive(envelope, stream);
      },
      drained: () => session.drained(),
      close: () => session.close(),
    };
  }

  async fetch(request: Request): Promise<Response> {
    const id = request.headers.get(SESSION_HEADER);
    const known = id === null ? undefined : this.#sessions.get(id);
    if (id !== null && !known) return refusal(404, 'This mock has no such session.');
    if (request.method === 'POST') return this.#post(request, known?.session);
    if (request.method === 'DELETE' && known) {
      this.#sessions.delete(id!);
      known.session.close();
      known.stream?.end();
      return respond(200);
    }
    const wantsStream =
      request.method === 'GET' && request.headers.get('Accept')?.includes('text/event-stream');
    if (!wantsStream) return respond(405, null, { Allow: 'POST' });
    if (!known) return this.#openSse(request);
    known.stream?.end();
    const stream = (known.stream = new PendingResponse(request, {}, () => {}));
    known.session.side = (text) => stream.event(text, 'message');
    stream.open();
    return stream.response;
  }

  #openSse(request: Request): Promise<Response> {
    const id = randomId();
    const stream = new PendingResponse(request, {}, () => {
      this.#channels.get(id)?.close();
      this.#channels.delete(id);
    });
    this.#channels.set(
      id,
      this.openChannel((text) => stream.event(text, 'message')),
    );
    stream.event(`${new URL(request.url).pathname}?sessionId=${id}`, 'endpoint');
    return stream.response;
  }

  async #post(request: Request, known: McpSession | undefined): Promise<Response> {
    const text = await request.text();
    const envelopes = envelopesIn(text);
    if (typeof envelopes === 'string') return jsonResponse(400, envelopes);
    const channelId = new URL(request.url).searchParams.get('sessionId');
    if (channelId !== null) {
      this.#channels.get(channelId)?.receive(text);
      return this.#channels.has(channelId) ? respond(202) : refusal(404, 'This mock has no such session.');
    }
    const fault = envelopes.map((envelope) => headerFault(request.headers, envelope)).find(Boolean);
    if (fault) return jsonResponse(400, fault);
    const headers: Record<string, string> = {};
    let session = known ?? this.#sessionless;
    if (envelopes.some(isInitialize)) {
      session = new McpSession(this.#server);
      this.#sessions.set((headers[SESSION_HEADER] = randomId()), { session });
    }
    return this.#answer(request, session, envelopes, headers);
  }

  /** A lone answer goes as JSON, and anything more as a stream. */
  async #answer(
    request: Request,
    session: McpSession,
    envelopes: Envelope[],
    headers: Record<string, string>,
  ): Promise<Response> {
    let unanswered = envelopes.filter(({ type }) => type === 'request').length;
    const calls: LiveCall[] = [];
    const pending = new PendingResponse(request, headers, () =>
      calls.forEach((call) => session.cancel(call)),
    );
    const stream = {
      write(text: string, reply: Reply, asked?: Asked) {
        const isLone =
          envelopes.length === 1 &&
          !pending.isStreaming &&
          (reply.type === 'result' || reply.type === 'error');
        if (isLone) pending.whole(jsonResponse(statusOf(reply, asked), text, headers));
        else pending.event(text, 'message');
      },
      end() {
        if (--unanswered === 0) pending.end();
      },
    };
    for (const envelope of envelopes) {
      // Clients without a session share their ids, so there only the closing of a request cancels it.
      if (session === this.#sessionless && envelope.type === 'notification') continue;
      const call = session.receive(envelope, stream);
      if (call) calls.push(call);
    }
    return calls.length > 0 ? pending.response : respond(202);
  }
}

const isInitialize = (envelope: Envelope): boolean =>
  envelope.type === 'request' && envelope.method === 'initialize';
