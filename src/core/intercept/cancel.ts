/** Ends a client's MCP call from the tap, so that neither side is left waiting and neither is told anything twice. */
import { sessionIn } from '../capture/headers';
import { encodeUtf8 } from '../framing/bytes';
import { isResponse, notificationText, requestText, responseText } from '../framing/json-rpc';
import { Json } from '../json/json';
import { REQUEST_CANCELLED } from '../mcp/cancellation';
import { mirroredHeaders } from '../mcp/mirrored-headers';
import { BoundedMap } from '../model/bounded-map';
import type { Clock } from '../net/ports';
import { UsageError } from '../net/usage-error';
import type { MessageDirection } from './api';
import type { Call, Source, TappedMessage } from './message';
import type { Outcome } from './outcomes';
import type { Wire } from './wire';

/** What it takes to cancel one of the client's calls. */
interface Sent {
  call: Call;
  id: string;
  /** The request. A large one is kept without its params, which its own row has. */
  text: string;
  /** The keys of its `_meta` that every request of 2026-07-28 repeats, as JSON text. */
  meta: string;
  /** The server is not working on it: it never got the request, or has answered. */
  isIdle?: boolean;
  /** The client has its answer. */
  isAnswered?: boolean;
  /** The id of the intervention that cancelled it. */
  cancelledBy?: string;
  isTaskCancelled?: boolean;
}

const REMEMBERED = 5000;
const KEPT_CHARACTERS = 4096;
/** How long a cancel waits for the rest of a message. */
const PATIENCE_MS = 1000;
const REASON = 'Cancelled in Wirelens';
const ERROR = JSON.stringify({ code: REQUEST_CANCELLED, message: 'Request cancelled in Wirelens' });
/** Begins the ids of the tap's own requests, whose answers the client must not get. */
const OWN_ID = 'wirelens-cancel-';

const withoutParams = (id: Json, method: string): string =>
  `{"jsonrpc":"2.0","id":${id.text},"method":${JSON.stringify(method)}}`;

export class Cancels {
  readonly #byId = new BoundedMap<Sent>(REMEMBERED);
  readonly #byCall = new WeakMap<Call, Sent>();
  /** The sessions and channels in which a server may still send something for a cancelled call. */
  readonly #scopes = new BoundedMap<true>(REMEMBERED);
  /** The latest GET of each session that picks up a stream. */
  readonly #resumptions = new BoundedMap<Source>(REMEMBERED);
  readonly #nextId: () => string;

  constructor(nextId: () => string) {
    this.#nextId = nextId;
  }

  /** Whether the server's frames on this exchange must be looked at before they pass. */
  screens({ scope }: Source): boolean {
    return this.#scopes.has(scope);
  }

  begin(source: Source): void {
    const { method, headers } = source.wire.request;
    if (method === 'GET' && headers.some(([name]) => /^last-event-id$/i.test(name)))
      this.#resumptions.set(source.scope, source);
  }

  /** Is given each message as it comes. */
  read({ call, envelope, dir, source, text }: TappedMessage): void {
    if (!call || call.a2a || !envelope) return;
    if (dir === 'out' && envelope.type === 'request') {
      const meta = envelope.params.get('_meta');
      const kept = meta.keys.filter((key) => /\/(protocolVersion|clientInfo|clientCapabilities)$/.test(key));
      const sent = {
        call,
        id: envelope.id.text,
        text: text.length > KEPT_CHARACTERS ? withoutParams(envelope.id, envelope.method) : text,
        meta: JSON.stringify(Object.fromEntries(kept.map((key) => [key, meta.get(key).value]))),
      };
      this.#byId.set(`${source.wire.id} ${sent.id}`, sent);
      this.#byCall.set(call, sent);
    }
    const sent = dir === 'in' && isResponse(envelope) && this.#byCall.get(call);
    if (sent) sent.isIdle = sent.isAnswered = true;
  }

  /** The client has been given its answer, so only a task is left to cancel. */
  forget(call: Call): void {
    const sent = this.#byCall.get(call);
    if (!sent || call.subject.taskId !== undefined) return;
    const key = `${call.source.wire.id} ${sent.id}`;
    if (this.#byId.get(key) === sent) this.#byId.delete(key);
  }

  /** Is given what became of each message on which a rule acted. */
  follow({ call, envelope, dir }: TappedMessage, { action, texts, answer, response }: Outcome): void {
    const sent = call && this.#byCall.get(call);
    if (!sent || !envelope || action === 'hold' || action.startsWith('delay')) return;
    const isLost = texts.length === 0;
    if (dir === 'out' && envelope.type === 'request' && isLost) sent.isIdle = true;
    else if (dir === 'out' || !isResponse(envelope)) return;
    sent.isAnswered = !isLost || answer !== undefined || response !== undefined;
  }

  /** Why a message must not pass, if a cancel has made it one too many. */
  whyDropped({ call, envelope, dir }: TappedMessage): string | undefined {
    if (dir === 'in' && envelope && isResponse(envelope) && envelope.id.string?.startsWith(OWN_ID))
      return 'It answers the tap’s own tasks/cancel.';
    const sent = call && this.#byCall.get(call);
    if (sent?.cancelledBy === undefined || (dir === 'out' && envelope?.type !== 'request')) return undefined;
    // The call had become a task, of which the client will now never hear.
    if (call!.subject.taskId !== undefined) this.#cancelTask(sent, call!.subject.taskId);
    return 'Its call was cancelled.';
  }

  /** A message that is half way to the client goes first, since it may be the answer, which no error must follow. */
  cancel(exchange: string, requestId: string, clock: Clock): Promise<void> {
    const key = `${exchange} ${requestId}`;
    const source = this.#byId.get(key)?.call.source;
    const stream = source && this.#wayOf(source)?.stream;
    return new Promise((resolve, reject) => {
      let hasActed = false;
      const act = (wasUnread = false): void => {
        if (hasActed) return;
        hasActed = true;
        stopWaiting();
        try {
          if (wasUnread)
            throw new UsageError(
              'A large message has just passed, which may be the answer. If not, cancel again.',
            );
          resolve(this.#cancel(this.#byId.get(key)));
        } catch (error) {
          reject(error);
        }
      };
      const stopWaiting = clock.after(PATIENCE_MS, act);
      if (stream) stream.atGap(act);
      else act();
    });
  }

  #cancel(sent: Sent | undefined): void {
    if (!sent) throw new UsageError('The call has ended already, or the tap no longer knows it.');
    const { call } = sent;
    const waits = (dir: MessageDirection, isIt: (message: TappedMessage) => boolean): boolean =>
      [...(call.queues?.[dir].messages ?? [])].some((message) => message.call === call && isIt(message));
    const isAnswered = sent.isAnswered && !waits('in', ({ envelope }) => !!envelope && isResponse(envelope));
    const { taskId } = call.subject;
    if (isAnswered && taskId !== undefined) return this.#cancelTask(sent, taskId);
    if (isAnswered || call.isCancelled) throw new UsageError('The call has ended already.');
    sent.isIdle ||= waits('out', ({ kind }) => kind === 'request');
    this.#cancelCall(sent);
    if (taskId !== undefined) this.#cancelTask(sent, taskId);
  }

  #cancelCall(sent: Sent): void {
    const { call, id: requestId, isIdle } = sent;
    const { source } = call;
    const { wire, carrier } = source;
    const isShared = wire.request.channel !== undefined || carrier !== undefined;
    const toClient = this.#wayToClient(source, isShared);
    const isByClosing = call.isModern && !isShared && sessionIn(wire.request.headers) === undefined;
    const params = `{"requestId":${requestId},"reason":"${REASON}"}`;
    const notice = isIdle || isByClosing ? undefined : notificationText('notifications/cancelled', params);
    const error = responseText(requestId, 'error', ERROR);
    const how = isIdle ? 'The server was not working on it.' : isByClosing ? 'Its stream was closed.' : '';
    const id = this.#report(sent, `${REASON}. ${how}`.trim(), { out: notice, in: error });
    sent.cancelledBy = id;
    call.isCancelled = true;
    this.#scopes.set(source.scope, true);
    if (notice) wire.send('out', notice, id, wire.request.url, headersFor(wire, notice));
    if (isShared || toClient !== wire) toClient.send('in', error, id);
    else wire.finish(error, id);
  }

  #wayOf(source: Source): Source | undefined {
    return source.carrier ?? (source.isClosed ? this.#resumptions.get(source.scope) : source);
  }

  #wayToClient(source: Source, isShared: boolean): Wire {
    if (!isShared && source.calls.size > 1)
      throw new UsageError(
        'This call shares its response with the rest of a batch, so the tap cannot end it.',
      );
    const way = this.#wayOf(source);
    const isUnready = way !== source && way?.status !== 200;
    if (!way || way.isClosed || isUnready)
      throw new UsageError('The client has no open stream on which to tell it.');
    return way.wire;
  }

  /** The client learns of it as of any other change in its task. */
  #cancelTask(sent: Sent, taskId: string): void {
    if (sent.isTaskCancelled) return;
    sent.isTaskCancelled = true;
    const { source, isModern } = sent.call;
    const params = `{"taskId":${JSON.stringify(taskId)}${isModern ? `,"_meta":${sent.meta}` : ''}}`;
    const request = requestText(OWN_ID + this.#nextId(), 'tasks/cancel', params);
    const id = this.#report(sent, `${REASON}.`, { out: request });
    this.#scopes.set(source.scope, true);
    source.wire.send('out', request, id, source.wire.request.url, headersFor(source.wire, request));
  }

  #report({ call, text }: Sent, reason: string, texts: Partial<Record<MessageDirection, string>>): string {
    const id = this.#nextId();
    const delivered = (['out', 'in'] as const).flatMap((dir) =>
      texts[dir] ? [{ dir, bytes: encodeUtf8(texts[dir]) }] : [],
    );
    const original = encodeUtf8(text);
    call.source.wire.report({ id, action: 'cancel', dir: 'out', reason, original, delivered });
    return id;
  }
}

/** The headers that repeat parts of the call must repeat those of this message instead. */
function headersFor({ request }: Wire, text: string): Map<string, string | undefined> | undefined {
  const mirrored = request.headers.filter(([name]) => /^mcp-(method|name|param-)/i.test(name));
  if (mirrored.length === 0) return undefined;
  const message = Json.parse(text);
  const fresh = mirroredHeaders(message.get('method').string!, message.get('params'), undefined);
  return new Map([
    ...mirrored.map(([name]) => [name.toLowerCase(), undefined] as const),
    ...fresh.map(([name, value]) => [name.toLowerCase(), value] as const),
  ]);
}
