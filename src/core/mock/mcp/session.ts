/** One MCP client's conversation with the mock, on any transport. */
import {
  INVALID_REQUEST,
  isResponse,
  METHOD_NOT_FOUND,
  PARSE_ERROR,
  readEnvelope,
  type Envelope,
} from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { metaIn } from '../../mcp/meta';
import { MODERN_REVISION, UNSUPPORTED_VERSION } from '../../mcp/revisions';
import { idText } from '../../model/exchanges/call-table';
import { MISS, reported } from '../miss';
import { errorReply, finish, type Asked, type Client, type LiveCall, type Reply } from '../protocol';
import type { Responder } from '../responder';
import type { Run } from '../run';
import { messageText } from '../wire';
import { isHandshake, LEGACY, LISTEN, MODERN, withSubscription, type McpProtocol } from './protocol';

export interface McpServer {
  protocol: McpProtocol;
  responder: Responder;
  /** The revisions that it was recorded in, by dialect. */
  revisions: Map<string, string>;
}

/** Where one request's replies go. */
export interface Stream {
  write(text: string, reply: Reply, asked?: Asked): void;
  end(): void;
}

type Request = Extract<Envelope, { type: 'request' }>;

/** The messages in a body or a line, or else the text of the error that refuses it. */
export function envelopesIn(text: string): Envelope[] | string {
  const json = Json.tryParse(text);
  const envelopes = (json && Array.isArray(json.value) ? json.items : [json]).map(
    (one) => one && readEnvelope(one),
  );
  if (envelopes.length > 0 && envelopes.every((envelope) => envelope !== undefined)) return envelopes;
  const error = json
    ? errorReply(INVALID_REQUEST, 'This is not a JSON-RPC message.')
    : errorReply(PARSE_ERROR, 'This is not JSON.');
  return messageText(error, 'null');
}

/** Tells a client of the other era which one to speak, in the error by which its SDK falls back or gives up. */
function wrongEra({ revisions }: McpServer, { dialect, method, params }: Asked): Reply | undefined {
  const requested = (dialect === MODERN ? metaIn(params, 'protocolVersion') : params.get('protocolVersion'))
    .string;
  const isKnown = dialect === LEGACY || (requested ?? MODERN_REVISION) === MODERN_REVISION;
  if (revisions.has(dialect) && isKnown) return undefined;
  const supported = [...revisions.values()];
  const message = `${MISS}: ${method} in ${isKnown ? dialect : `MCP ${requested}`}. It was made with MCP ${supported.join(' and ')}. Connect with that, or record with this client.`;
  return revisions.has(MODERN)
    ? errorReply(UNSUPPORTED_VERSION, message, { supported, requested })
    : errorReply(METHOD_NOT_FOUND, message);
}

function noHandshake({ script }: Responder, asked: Asked): Reply | undefined {
  if (!isHandshake(asked.method) || script.openings.find(asked)) return undefined;
  const advice = 'Record from the moment that the client connects, and export every row.';
  return errorReply(
    METHOD_NOT_FOUND,
    `${MISS}: ${asked.method}, so the server’s capabilities are not known. ${advice}`,
  );
}

export class McpSession implements Client {
  readonly turns = new Map<object, number>();
  /** The session's own stream: its socket, or an HTTP GET. */
  side: ((text: string) => void) | undefined;
  readonly #server: McpServer;
  readonly #open = new Map<LiveCall, { id: Json; run?: Run | undefined }>();
  readonly #questions = new Map<string, (answer: Envelope) => void>();
  #questionCount = 0;
  #isLegacy = false;
  #onDrained: (() => void) | undefined;

  constructor(server: McpServer) {
    this.#server = server;
  }

  /** Returns the call, for a request. */
  receive(envelope: Envelope, stream: Stream): LiveCall | undefined {
    if (envelope.type === 'request') return this.#call(envelope, stream);
    if (isResponse(envelope)) {
      const onAnswer = this.#questions.get(idText(envelope.id));
      this.#questions.delete(idText(envelope.id));
      onAnswer?.(envelope);
    } else if (envelope.method === 'notifications/cancelled') {
      const canceled = idText(envelope.params.get('requestId'));
      for (const [call, { id }] of this.#open) if (idText(id) === canceled) this.cancel(call);
    }
    return undefined;
  }

  cancel(call: LiveCall): void {
    this.#open.get(call)?.run?.stop();
    call.end();
  }

  close(): void {
    this.side = undefined;
    for (const call of this.#open.keys()) this.cancel(call);
  }

  /** For a client that will send no more. */
  drained(): Promise<void> {
    return new Promise((resolve) => {
      this.#onDrained = () => {
        const isBusy = [...this.#open.keys()].some(({ asked }) => asked.method !== LISTEN);
        if (!isBusy || this.#questions.size > 0) resolve();
      };
      this.#onDrained();
    });
  }

  /** Since 2026-07-28 such a message goes only to the subscriptions that ask for its kind. */
  aside(reply: Reply): void {
    if (this.#isLegacy) this.side?.(messageText(reply, ''));
    for (const call of this.#open.keys())
      if (call.asked.method === LISTEN && listensFor(call.asked, reply)) call.send(reply);
  }

  ask(request: Reply, call: LiveCall, onAnswer: (answer: Envelope) => void): void {
    this.#questions.set(String(++this.#questionCount), onAnswer);
    if (call.isOpen) call.send(request);
    else this.side?.(messageText(request, String(this.#questionCount)));
    this.#onDrained?.();
  }

  #call({ id, method, params }: Request, stream: Stream): LiveCall {
    const { protocol, responder } = this.#server;
    const asked = protocol.ask(method, params);
    const open = this.#open;
    const call: LiveCall = {
      asked,
      client: this,
      get isOpen() {
        return open.has(call);
      },
      send: (reply) => {
        if (!call.isOpen) return;
        const addressed =
          method === LISTEN && reply.type === 'notification' ? withSubscription(reply, id.text) : reply;
        stream.write(
          messageText(addressed, reply.type === 'request' ? String(this.#questionCount) : id.text),
          reply,
          asked,
        );
        if (reply.type === 'result' || reply.type === 'error') call.end();
      },
      end: () => {
        if (open.delete(call)) stream.end();
        this.#onDrained?.();
      },
    };
    const entry: { id: Json; run?: Run | undefined } = { id };
    open.set(call, entry);
    const refusal = wrongEra(this.#server, asked) ?? noHandshake(responder, asked);
    this.#isLegacy ||= asked.dialect === LEGACY && !refusal;
    // A client that tries 2026-07-28 first is not at fault.
    if (refusal)
      finish(call, method === 'server/discover' ? refusal : reported(refusal, responder.options.onMiss));
    else if (method === 'ping' && asked.dialect === LEGACY) finish(call, { type: 'result', body: '{}' });
    else entry.run = responder.answer(call);
    return call;
  }
}

function listensFor({ params }: Asked, { method = '', body }: Reply): boolean {
  const wanted = params.get('notifications');
  const [, kind, change] = method.split('/');
  if (change === 'list_changed') return wanted.get(`${kind}ListChanged`).value === true;
  const [list, key] = kind === 'tasks' ? ['taskIds', 'taskId'] : ['resourceSubscriptions', 'uri'];
  return wanted.get(list).strings.includes(Json.tryParse(body)?.get(key).string ?? '');
}
