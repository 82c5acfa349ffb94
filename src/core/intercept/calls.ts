/** Reads the messages that pass a tap, and ties each to its call as the timeline does. It keeps no payload. */
import { recogniseCall } from '../a2a/bindings';
import { readEvent } from '../a2a/events';
import { member } from '../a2a/member';
import { CANCEL_STREAM, isStreaming, STREAM_END, verbOf } from '../a2a/methods';
import { operationTitle } from '../a2a/read/describe';
import { headerValue, sessionIn } from '../capture/headers';
import { decodeFrame, jsonOf, type Decoded } from '../framing/decode';
import type { Frame } from '../framing/frame';
import { isResponse, type Envelope } from '../framing/json-rpc';
import type { Json } from '../json/json';
import { metaIn } from '../mcp/meta';
import { cardTitle } from '../mcp/read/describe';
import { taskHandle } from '../mcp/results';
import { BoundedMap } from '../model/bounded-map';
import { asRestMessage } from '../model/exchanges/frame-contents';
import type { MessageDirection } from './api';
import {
  ESCAPED_LETTER,
  isBatch,
  opposite,
  soleCall,
  type Call,
  type Source,
  type Subject,
  type TappedMessage,
} from './message';
import { ToolListing } from './tool-listing';
import type { UnreadRequests } from './unread';
import type { Wire } from './wire';

/** Far more calls than are ever open at once. */
const REMEMBERED = 5000;
const CANCELS = new Map([
  ['notifications/cancelled', 'requestId'],
  [CANCEL_STREAM, 'id'],
]);

/** A message that tells of a listing, a task or a context, or that spells a letter as an escape. */
const TELLS_MORE = RegExp(
  String.raw`tools\\?/list|(?:task|context)(?:Id|_id)|"task"|${ESCAPED_LETTER.source}`,
);

const keyOf = ({ value }: Json): string =>
  typeof value === 'number' ? `${value}` : typeof value === 'string' ? `"${value}` : '';

export class Calls {
  readonly tools = new ToolListing();
  /** What the server calls itself. */
  serverName = '';
  /** How many frames wait, on all exchanges. */
  waitingCount = 0;
  /** Not a Set, whose outgrown tables would keep each ended exchange alive until a full garbage collection. */
  readonly unread: UnreadRequests[] = [];
  /** By scope, then by id or by progress token. */
  readonly #calls = new BoundedMap<Call>(REMEMBERED);
  readonly #tasks = new BoundedMap<Subject>(REMEMBERED);
  /** The client's calls that have had no answer. */
  readonly #open = new BoundedMap<true, Call>(REMEMBERED);
  readonly #streams = new Set<Source>();
  #lastScope = 0;

  begin(wire: Wire): Source {
    const { channel, headers, url, method } = wire.request;
    const carrier = method === 'POST' && this.#streams.size > 0 ? this.#carrierOf(new URL(url)) : undefined;
    const scope = carrier?.scope ?? (channel ? `${++this.#lastScope}` : `session ${sessionIn(headers)}`);
    return { wire, scope, carrier, calls: new Map() };
  }

  end(source: Source): void {
    this.#streams.delete(source);
    const isCarrier = source.wire.request.channel ?? source.endpoint;
    for (const call of isCarrier ? this.#open.keys() : source.calls.values())
      if ((call.source.carrier ?? call.source) === source) this.#open.delete(call);
  }

  awaitsListing({ listing }: Source): boolean {
    return !!listing && this.#open.has(listing);
  }

  /** Whether a request or an answer may tell more than that its call has begun or ended. */
  mayLearnFrom(text: string): boolean {
    return TELLS_MORE.test(text) || (this.serverName === '' && text.includes('serverInfo'));
  }

  /** Whether a call or a task that has been read may still be going on. */
  get knowsAny(): boolean {
    return this.#open.size > 0 || this.#tasks.size > 0;
  }

  /** Reads the requests that were put aside. */
  catchUp(): void {
    while (this.unread.length > 0) this.unread[0]!.read();
  }

  /** One for each element of a batch. None for what only keeps the transport going, such as a comment or a 202. */
  read(source: Source, dir: MessageDirection, frame: Frame): TappedMessage[] {
    const { method, url } = source.wire.request;
    if (frame.sse?.event === 'endpoint' && method === 'GET') this.#readEndpoint(source, frame.text ?? '');
    const isBody = frame.type === 'body';
    if (frame.type === 'comment' || frame.type === 'unfinished' || (!isBody && !frame.text)) return [];
    if (isBody && dir === 'in' && source.status === 202) return [];
    const contents = decodeFrame(frame);
    return contents.map((content) => {
      const text = isBatch(frame) ? (jsonOf(content)?.text ?? frame.text!) : frame.text!;
      const [decoded, a2a] = this.#asA2a(source, dir, frame, content);
      const envelope = decoded.type === 'message' ? decoded.envelope : undefined;
      const call = envelope ? this.#callOf(source, dir, envelope, a2a) : soleCall(source);
      const message: TappedMessage = {
        dir,
        text,
        source,
        json: jsonOf(content),
        envelope,
        call,
        isCancel: envelope?.type === 'notification' && CANCELS.has(envelope.method),
        kind:
          envelope && !isResponse(envelope)
            ? envelope.type
            : dir === 'out' && !envelope
              ? 'request'
              : 'response',
        method: envelope && !isResponse(envelope) ? envelope.method : call?.method,
        http: !envelope && !call && isBody ? { method, url } : undefined,
      };
      if (envelope && isResponse(envelope) && call && dir === 'in')
        this.#readAnswer(message, envelope, call, frame);
      if (dir === 'in' && message.method === 'notifications/tools/list_changed') this.tools.outdate();
      if (message.isCancel && call) {
        call.isCancelled = true;
        this.#open.delete(call);
      }
      if (message.http)
        this.serverName =
          (dir === 'in' && message.json?.get('skills').exists && message.json.get('name').string) ||
          this.serverName;
      return Object.assign(message, call?.subject);
    });
  }

  #carrierOf(posted: URL): Source | undefined {
    return [...this.#streams].findLast(({ endpoint }) => targetOf(endpoint!) === targetOf(posted));
  }

  #readEndpoint(source: Source, address: string): void {
    const { url } = source.wire.request;
    if (source.endpoint || !URL.canParse(address.trim(), url)) return;
    // The tap dials only its own server, whatever host the event names.
    source.endpoint = new URL(new URL(url).origin + targetOf(new URL(address.trim(), url)));
    source.scope = `${++this.#lastScope}`;
    this.#streams.add(source);
  }

  /** Reads the body of a binding without envelopes as the message that it stands for. */
  #asA2a(
    source: Source,
    dir: MessageDirection,
    frame: Frame,
    decoded: Decoded,
  ): [Decoded, ReturnType<typeof recogniseCall>] {
    const { request } = source.wire;
    const envelope = decoded.type === 'message' ? decoded.envelope : undefined;
    const mayBeCall =
      dir === 'out' && (envelope ? envelope.type === 'request' && verbOf(envelope.method) : !request.channel);
    const recognised = mayBeCall
      ? recogniseCall({
          ...request,
          body: frame.text!,
          envelope,
          version: headerValue(request.headers, 'a2a-version'),
          isGrpc: source.wire.isGrpc,
        })
      : undefined;
    const call = dir === 'in' ? soleCall(source) : undefined;
    const method =
      recognised?.restMethod ?? (call?.a2a?.binding.hasEnvelopes === false ? call.method : undefined);
    if (method === undefined) return [decoded, recognised];
    const isRefused = dir === 'in' && (source.status ?? 0) >= 400;
    return [asRestMessage(frame, decoded, { method, isRequest: dir === 'out', isRefused }), recognised];
  }

  #callOf(
    source: Source,
    dir: MessageDirection,
    envelope: Envelope,
    a2a: ReturnType<typeof recogniseCall>,
  ): Call | undefined {
    const own = dir === 'in' ? soleCall(source) : undefined;
    if (isResponse(envelope)) return own ?? this.#find(source, opposite(dir), envelope.id);
    const { method, params } = envelope;
    const token = params.get('progressToken');
    const taskId =
      a2a?.taskId ?? params.get('taskId').string ?? metaIn(params, 'related-task').get('taskId').string;
    if (envelope.type === 'notification') {
      const named = CANCELS.get(method);
      if (named) return this.#find(source, dir, params.get(named));
      if (method === STREAM_END) return this.#find(source, 'out', params.get('id'));
      if (token.exists)
        return own ?? this.#calls.get(`${source.scope} ${opposite(dir)} token ${keyOf(token)}`);
      if (taskId !== undefined) return own ?? this.#calls.get(`task ${taskId}`);
      return own ?? this.#find(source, 'out', metaIn(params, 'subscriptionId'));
    }

    const parent =
      dir === 'in'
        ? (own ?? this.#calls.get(`task ${taskId}`) ?? this.#onlyRunning(source, method))
        : undefined;
    const subject = parent?.subject ??
      (taskId === undefined ? undefined : this.#tasks.get(taskId)) ?? {
        tool: method === 'tools/call' ? params.get('name').string : undefined,
        title: (a2a ? operationTitle : cardTitle)(method, params),
        taskId,
        contextId: a2a && member(params.get('message'), 'contextId').string,
      };
    const call: Call = {
      method,
      subject,
      source,
      parent,
      a2a: a2a && { binding: a2a.binding, version: a2a.version },
      isModern: metaIn(params, 'protocolVersion').exists,
      hasCursor: params.get('cursor').exists,
      key: `${source.scope} ${dir} ${keyOf(envelope.id)}`,
    };
    const ownToken = params.get('_meta').get('progressToken');
    this.#calls.set(call.key, call);
    if (ownToken.exists) this.#calls.set(`${source.scope} ${dir} token ${keyOf(ownToken)}`, call);
    if (dir === 'out') this.#open.set(call, true);
    if (dir === 'out' && method === 'tools/list') (source.carrier ?? source).listing = call;
    if (dir === 'out' && !source.wire.request.channel) source.calls.set(keyOf(envelope.id), call);
    return call;
  }

  #find(source: Source, dir: MessageDirection, id: Json): Call | undefined {
    if (!id.exists) return undefined;
    return (
      (dir === 'out' && source.calls.get(keyOf(id))) || this.#calls.get(`${source.scope} ${dir} ${keyOf(id)}`)
    );
  }

  /** On a shared stream nothing says which call a question is for. With one call running, that is the one. */
  #onlyRunning({ scope }: Source, method: string): Call | undefined {
    if (method === 'ping') return undefined;
    let only: Call | undefined;
    for (const call of this.#open.keys()) {
      if (call.source.scope !== scope || call.subject.tool === undefined) continue;
      // Thousands may be open, and a second one settles it.
      if (only) return undefined;
      only = call;
    }
    return only;
  }

  /** Its answer has passed, so nothing more will ask for it by its id. */
  finish(call: Call): void {
    if (this.#calls.get(call.key) === call) this.#calls.delete(call.key);
  }

  /** The call will get no answer from the server. */
  forget(call: Call): void {
    this.#open.delete(call);
  }

  #readAnswer(message: TappedMessage, envelope: Envelope, call: Call, frame: Frame): void {
    this.#open.delete(call);
    if (envelope.type !== 'result') return;
    const { result } = envelope;
    const { subject } = call;
    if (call.method === 'tools/list') this.tools.add(result, !call.hasCursor);
    const about = call.method === 'initialize' ? result.get('serverInfo') : metaIn(result, 'serverInfo');
    this.serverName = about.get('name').string ?? this.serverName;
    const event = call.a2a && readEvent(result);
    if (event && (frame.type === 'event' || (frame.type === 'message' && isStreaming(call.method))))
      Object.assign(message, { kind: 'event', method: event.name });
    if (event) subject.contextId ??= member(event.body, 'contextId').string;
    const taskId = call.a2a ? event?.taskId : taskHandle(result)?.id;
    if (taskId === undefined || subject.taskId !== undefined) return;
    subject.taskId = taskId;
    this.#tasks.set(taskId, subject);
    this.#calls.set(`task ${taskId}`, call);
  }
}

const targetOf = ({ pathname, search }: URL): string => pathname + search;
