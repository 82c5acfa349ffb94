/** One MCP client's conversation with the mock, on any transport. */
import {
  INVALID_REQUEST,
  isResponse,
  PARSE_ERROR,
  readEnvelope,
  type Envelope,
} from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { idText } from '../../model/exchanges/call-table';
import { errorReply, type Asked, type Client, type LiveCall, type Reply, type Turns } from '../protocol';
import type { Run } from '../run';
import type { SessionlessClients } from '../sessionless-clients';
import { messageText } from '../wire';
import { dispatch, type McpServer } from './dispatch';
import { LEGACY, LISTEN, withSubscription } from './protocol';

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

export class McpSession implements Client {
  /** The session's own stream: its socket, or an HTTP GET. */
  side: ((text: string) => void) | undefined;
  readonly #server: McpServer;
  readonly #clients: SessionlessClients | undefined;
  readonly #turns: Turns = new Map();
  readonly #open = new Map<LiveCall, { id: Json; run?: Run | undefined }>();
  readonly #questions = new Map<string, (answer: Envelope) => void>();
  #questionCount = 0;
  #isLegacy = false;
  #onDrained: (() => void) | undefined;

  /** With `clients`, it is shared by all who have no session. */
  constructor(server: McpServer, clients?: SessionlessClients) {
    [this.#server, this.#clients] = [server, clients];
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

  #turnsFor({ id, method }: Request): Turns {
    if (method === 'server/discover') this.#clients?.arrive(id.number);
    // An SDK gives these two ids from outside its count.
    const isUncounted = method === 'server/discover' || (method === LISTEN && id.number === undefined);
    if (!this.#clients) return this.#turns;
    return isUncounted ? new Map() : this.#clients.turnsFor(id.number);
  }

  #call(request: Request, stream: Stream): LiveCall {
    const { id, method, params } = request;
    const asked = this.#server.protocol.ask(method, params);
    const open = this.#open;
    const call: LiveCall = {
      asked,
      client: this,
      turns: this.#turnsFor(request),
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
    this.#isLegacy ||= asked.dialect === LEGACY;
    entry.run = dispatch(this.#server, call);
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
