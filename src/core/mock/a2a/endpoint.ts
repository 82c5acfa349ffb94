/** Serves one recorded A2A agent: its card, and each binding that can carry the recording. */
import { defaultBindingAt, recogniseCall } from '../../a2a/bindings';
import type { Dialect, ForeignRequest } from '../../a2a/bindings/binding';
import type { Agent } from '../../a2a/card/interfaces';
import { A2A_ERRORS, errorInfo, reasonFor } from '../../a2a/errors';
import { AUTHENTICATE, CANCEL_STREAM, isStreaming, STREAM_END, verbOf } from '../../a2a/methods';
import { envelopeIn } from '../../framing/decode';
import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  METHOD_NOT_FOUND,
  notificationText,
  PARSE_ERROR,
} from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { compact, withMembers } from '../../json/text';
import { oneLine } from '../../model/phrases';
import { randomId } from '../../net/random-id';
import {
  errorReply,
  type Asked,
  type Client,
  type LiveCall,
  type Outlet,
  type Reply,
  type Turns,
} from '../protocol';
import type { Responder } from '../responder';
import { SessionlessClients } from '../sessionless-clients';
import {
  jsonResponse,
  messageText,
  PendingResponse,
  respond,
  trimmedPath,
  type Endpoint,
  type MockChannel,
} from '../wire';
import { cardAt, servedInterfaces, type Serving } from './card';
import { askA2a } from './protocol';

/** An agent says and asks nothing outside its tasks. */
const CLIENT: Client = { aside() {}, ask() {} };

const WELL_KNOWN = /\/\.well-known\/agent(-card)?\.json$/;

const unreadable = (text: string): string =>
  messageText(
    Json.tryParse(text)
      ? errorReply(INVALID_REQUEST, 'This is not an A2A request.')
      : errorReply(PARSE_ERROR, 'This is not JSON.'),
    'null',
  );

/** In 1.0, an error of A2A's own names its reason in its details. */
function withErrorInfo(reply: Reply, { version }: Dialect): Reply {
  const error = Json.parse(reply.body);
  const reason = reasonFor(error.get('code').number);
  if (version !== '1.0' || !reason || error.get('data').exists) return reply;
  return { ...reply, body: withMembers(reply.body, { data: JSON.stringify([errorInfo(reason)]) }) };
}

const STATUS_NAMES: Record<number, string> = { 400: 'INVALID_ARGUMENT', 404: 'NOT_FOUND', 500: 'INTERNAL' };

/** A JSON-RPC error as a binding without envelopes has it. */
function restError(body: string, { version }: Dialect): [status: number, text: string] {
  const error = Json.parse(body);
  const code = error.get('code').number;
  const reason = reasonFor(code);
  const status = reason
    ? A2A_ERRORS[reason].statuses[0]!
    : code === INTERNAL_ERROR
      ? 500
      : code === METHOD_NOT_FOUND
        ? 404
        : 400;
  if (version !== '1.0') return [status, compact(body)];
  const details = error.get('data').text || undefined;
  const members = {
    code: String(status),
    status: JSON.stringify(STATUS_NAMES[status]),
    data: undefined,
    details,
  };
  return [status, compact(`{"error":${withMembers(body, members)}}`)];
}

export class A2aEndpoint implements Endpoint {
  readonly hasRoutes = true;
  readonly subprotocol = 'a2a.v1';
  readonly path: string;
  readonly paths: string[];
  readonly #responder: Responder;
  readonly #agent: Agent | undefined;
  readonly #serving: Serving;
  readonly #etag = `"${randomId()}"`;
  readonly #clients = new SessionlessClients();

  /** `called` are the paths at which calls were recorded. */
  constructor(responder: Responder, agent: Agent | undefined, called: string[], hasGrpc: boolean) {
    [this.#responder, this.#agent] = [responder, agent];
    const dialects = new Set(responder.script.takes.map(({ opening }) => opening.asked.dialect));
    this.#serving = { dialects, hasGrpc };
    const listed = agent ? servedInterfaces(agent, this.#serving).map(({ url }) => url.pathname) : [];
    const cardPath = agent?.cardUrl.pathname;
    this.path = cardPath?.replace(WELL_KNOWN, '') ?? called[0]!;
    const cardPaths = cardPath ? [cardPath, `${this.path}/.well-known/agent-card.json`] : [];
    this.paths = [...cardPaths, ...listed, ...called];
  }

  get speaks(): string {
    return [...this.#serving.dialects].join(' and ') || 'its card alone';
  }

  async fetch(request: Request): Promise<Response> {
    const { method, url, headers } = request;
    const { origin, pathname } = new URL(url);
    const isCard = WELL_KNOWN.test(pathname) || trimmedPath(pathname) === this.#agent?.cardUrl.pathname;
    if (isCard && this.#agent && method === 'GET') return this.#card(origin, this.#agent);
    const body = await request.text();
    const version = headers.get('A2A-Version') || undefined;
    const found = this.#recognise({ method, url, body, version });
    if (!found) return method === 'POST' && !isCard ? jsonResponse(400, unreadable(body)) : respond(404);

    const { asked, dialect, id } = found;
    const pending = new PendingResponse(request, {}, () => call.end());
    const turns = this.#clients.turnsFor(Json.parse(id).number);
    const call = this.#call(asked, dialect, origin, turns, {
      send(reply) {
        const isError = reply.type === 'error';
        const [status, text] = dialect.binding.hasEnvelopes
          ? [200, messageText(reply, id)]
          : isError
            ? restError(reply.body, dialect)
            : [200, reply.body === 'null' ? '{}' : compact(reply.body)];
        // A client of 0.3's JSON-RPC reads a refused stream only as an event.
        const isEvent =
          !isError || pending.isStreaming || (dialect.version === '0.3' && dialect.binding.hasEnvelopes);
        if (isStreaming(asked.method) && isEvent) return pending.event(text, isError ? 'error' : undefined);
        const [type] = dialect.binding.mediaTypes(dialect.version).body;
        pending.whole(jsonResponse(status, text, { 'Content-Type': type! }));
      },
      end: () => pending.end(),
    });
    this.#answer(call, dialect, version);
    return pending.response;
  }

  callGrpc(request: ForeignRequest, outlet: Outlet): LiveCall {
    const { asked, dialect } = this.#recognise({ ...request, isGrpc: true })!;
    const statusOf = (error: string): string =>
      dialect.binding.errors.write!(Json.parse(error), dialect.version).body;
    const call = this.#call(asked, dialect, new URL(request.url).origin, this.#clients.turnsFor(undefined), {
      send: ({ type, body }) =>
        outlet.send({ type, body: type === 'error' ? statusOf(body) : body === 'null' ? '{}' : body }),
      end: () => outlet.end(),
    });
    this.#answer(call, dialect, request.version);
    return call;
  }

  openChannel(send: (text: string) => void, origin: string): MockChannel {
    const open = new Map<string, LiveCall>();
    const turns: Turns = new Map();
    const receive = (body: string): void => {
      const envelope = envelopeIn(body);
      if (envelope?.type === 'notification') {
        const id = envelope.params.get('id').text;
        const call = envelope.method === CANCEL_STREAM ? open.get(id) : undefined;
        if (call) open.delete(id);
        return call?.end();
      }
      if (envelope?.type === 'request' && envelope.method === AUTHENTICATE)
        return send(messageText({ type: 'result', body: '{}' }, envelope.id.text));
      const found = this.#recognise({
        method: 'SEND',
        url: origin.replace(/^http/, 'ws'),
        body,
        channel: 'websocket',
      });
      if (!found) return send(unreadable(body));
      const { asked, dialect, id } = found;
      const call = this.#call(asked, dialect, origin, turns, {
        send(reply) {
          if (reply.type === 'error') open.delete(id);
          send(messageText(reply, id));
        },
        end() {
          if (open.delete(id) && isStreaming(asked.method))
            send(notificationText(STREAM_END, `{"id":${id}}`));
        },
      });
      open.set(id, call);
      this.#responder.answer(call);
    };
    return { receive, drained: async () => {}, close: () => open.forEach((call) => call.end()) };
  }

  #answer(call: LiveCall, { version }: Dialect, stated: string | undefined): void {
    if (!stated || stated.split('.', 2).join('.') === version) return void this.#responder.answer(call);
    const text = `A2A-Version is ${oneLine(stated)}, but this request is in ${version}.`;
    call.send(errorReply(A2A_ERRORS.VERSION_NOT_SUPPORTED.code, text));
  }

  #card(origin: string, agent: Agent): Response {
    this.#clients.arrive();
    // It changes with the capture, so a client must ask again each time.
    return jsonResponse(200, cardAt(origin, agent, this.#serving), {
      'Cache-Control': 'max-age=0',
      ETag: this.#etag,
    });
  }

  #recognise(request: ForeignRequest): { asked: Asked; dialect: Dialect; id: string } | undefined {
    const envelope = envelopeIn(request.body);
    const id = envelope?.type === 'request' ? envelope.id.text : 'null';
    const call = recogniseCall({ ...request, envelope });
    if (call) {
      const rest = call.binding.routes && { url: request.url, taskId: call.taskId };
      return { asked: askA2a(call.method, call.params, call, rest), dialect: call, id };
    }
    if (envelope?.type !== 'request') return undefined;
    // A method of an extension may have been recorded too.
    const dialect: Dialect = { version: '1.0', binding: defaultBindingAt(new URL(request.url)) };
    return { asked: askA2a(envelope.method, envelope.params, dialect), dialect, id };
  }

  #call(asked: Asked, dialect: Dialect, origin: string, turns: Turns, outlet: Outlet): LiveCall {
    const call = {
      asked,
      client: CLIENT,
      turns,
      isOpen: true,
      send: (reply: Reply) => {
        if (!call.isOpen) return;
        if (reply.type === 'error') outlet.send(withErrorInfo(reply, dialect));
        else if (verbOf(asked.method) !== 'card') outlet.send(reply);
        else {
          const agent = { card: Json.parse(reply.body), cardUrl: this.#agent?.cardUrl ?? new URL(origin) };
          outlet.send({ ...reply, body: cardAt(origin, agent, this.#serving) });
        }
        if (reply.type === 'error' || !isStreaming(asked.method)) call.end();
      },
      end() {
        if (!call.isOpen) return;
        call.isOpen = false;
        outlet.end();
      },
    };
    return call;
  }
}
