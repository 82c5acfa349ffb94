import type {
  ActionKind,
  BlindSpot,
  Cause,
  Header,
  NoteRecord,
  Pins,
  Route,
  TapNames,
  StatusRecord,
} from '../../capture/records';
import { toBytes } from '../../framing/bytes';
import type { Connection } from '../../model/connection';
import type { Exchange, Message } from '../../model/exchanges/exchange';
import type { Operation } from '../../model/operations/operation';
import type { Question } from '../../model/operations/question';
import { clip } from '../../model/phrases';
import { originOf } from '../address';
import { Cookies } from '../credentials/cookies';
import { STAND_IN_NOTICE, StandInGuard } from '../credentials/guard';
import { overridesAuthorization, withCredentials, type Unsigned, type Credentials } from '../credentials';
import type { HelpedHeaders } from '../credentials/helper';
import type { Notice } from '../notices';
import { sleep, type Clock } from '../ports';
import { ChannelTransfer } from '../transport/channel-transfer';
import { asProtobuf } from '../transport/grpc-body';
import { HttpTransfer } from '../transport/http-transfer';
import type { Recorder } from '../transport/recorder';
import { Router } from '../transport/router';
import type { Sender } from '../transport/sender';
import type { Outgoing, Transfer } from '../transport/transfer';
import { noteLossyText, watchAnswer } from './answer-watchdog';

/** How long closing waits for the answer to a cancel. */
const CANCEL_GRACE_MS = 1000;

interface LiveConnectionOptions extends TapNames {
  headers: Header[];
  pins: Pins;
  route: Route;
  isObserved?: boolean;
  /** What the traffic's source could not see, if that source is not our own network. */
  blindSpots?: BlindSpot[];
  /** The id of a stored connection that this one continues. */
  resumes?: string | undefined;
  /** The id of the connection that this one audits. */
  audits?: string;
  /** The id of the connection that this one signs in for. */
  signsIn?: string;
}

const allEnded = (transfers: Set<Transfer>): Promise<unknown> =>
  Promise.all(Array.from(transfers, ({ ended }) => ended));

/** A driver's connection to one server. It sends requests, and records each of them and the reason for it. */
export class LiveConnection implements Sender {
  readonly connection: Connection;
  readonly router: Router;
  userHeaders: Header[];
  readonly pins: Pins;
  readonly cookies = new Cookies();
  readonly notices = new Map<string, Notice>();
  readonly guard = new StandInGuard(
    (notice) => this.notices.set(STAND_IN_NOTICE, notice),
    () =>
      [...this.recorder.model.connections.values()].flatMap(({ record }) => record.shortStandInKeys ?? []),
  );
  /** Only the user can add to these, never a server. */
  readonly #trustedOrigins: Set<string>;
  readonly #transfers = new Set<Transfer>();
  /** Each callback accepts one SSE event that is waiting for its blank line. */
  readonly #unterminated: (() => void)[] = [];
  readonly #cancels = new Set<Transfer>();
  /** While `closing`, only a cancel or the request that ends the session may be sent. */
  #phase: 'open' | 'closing' | 'closed' = 'open';
  #listener: ((message: Message) => void) | undefined;
  /** Requests from the server during the handshake, held until there is a driver to answer them. */
  #earlyRequests: Message[] = [];
  credentials: Credentials | undefined;
  helped: HelpedHeaders | undefined;
  /** Called when an exchange was ended by the network, which may mean that the server is gone. */
  onBreak: ((exchange: Exchange) => void) | undefined;
  /** Called when a request that carried the connection's credentials has ended, since it may have been refused. */
  onResponse: ((exchange: Exchange) => void) | undefined;
  onClose: (() => void) | undefined;

  constructor(
    readonly recorder: Recorder,
    readonly address: URL,
    { headers, pins, route, isObserved, blindSpots, resumes, ...about }: LiveConnectionOptions,
  ) {
    this.userHeaders = headers;
    this.pins = { ...pins };
    this.router = new Router(this, route);
    this.#trustedOrigins = new Set([address.href, ...(pins.trustedOrigins ?? [])].map(originOf));
    const connection = resumes ?? `c${recorder.next('connection')}`;
    const vantage = { connection, route, blindSpots: blindSpots ?? this.router.current.blindSpots };
    recorder.record(
      resumes
        ? { type: 'route', ...vantage, address: address.href, headers }
        : { type: 'connection', ...vantage, address: address.href, pins, headers, isObserved, ...about },
    );
    recorder.listen(connection, (message) => this.#receive(message));
    this.connection = recorder.model.connections.get(connection)!;
  }

  get clock(): Clock {
    return this.recorder.clock;
  }

  /** Undefined outside a browser. */
  get pageOrigin(): string | undefined {
    return this.recorder.networks.direct.pageOrigin;
  }

  get isClosed(): boolean {
    return this.#phase !== 'open';
  }

  listen(listener: (message: Message) => void): void {
    this.#listener = listener;
    for (const message of this.#earlyRequests.splice(0)) listener(message);
  }

  /** Whether credentials may be sent to this URL, and the relay may connect to it. */
  trusts(url: string): boolean {
    return this.#trustedOrigins.has(originOf(url));
  }

  get trustedOrigins(): string[] {
    return [...this.#trustedOrigins];
  }

  trust(url: string): void {
    this.#trustedOrigins.add(originOf(url));
  }

  /** The request as it would be sent, with its credentials. */
  complete<T extends Unsigned>(request: T): T {
    return withCredentials(this, request, this.router.current);
  }

  /** The last check before any request is sent, whatever its route or reason. */
  maySend(request: Outgoing): boolean {
    const isAllowedWhileClosing =
      request.priority === 'cancel' || (request.method === 'DELETE' && !request.cause.operation);
    if (this.isClosed && !(this.#phase === 'closing' && isAllowedWhileClosing)) return false;
    const refusal = this.guard.refusal(this.complete(request));
    if (!refusal) return true;
    const { cause } = request;
    // The user can repeat an action. But if one of our polls or rounds is refused, we lose track of the operation.
    const isLost = !cause.action && this.recorder.model.operations.get(cause.operation ?? '')?.wasSent;
    this.note('not sent', refusal, cause, isLost ? 'operation-lost' : 'not-sent');
    return false;
  }

  send(outgoing: Outgoing): Transfer {
    const { carrier, method, opaque } = outgoing;
    const transfer =
      carrier && method === 'SEND'
        ? new ChannelTransfer(this, outgoing, carrier)
        : new HttpTransfer(this, asProtobuf(outgoing));
    this.#transfers.add(transfer);
    watchAnswer(this, transfer);
    if (outgoing.priority === 'cancel') this.#cancels.add(transfer);
    void transfer.ended.then((exchange) => {
      this.#transfers.delete(transfer);
      this.#cancels.delete(transfer);
      if (exchange?.close?.by === 'network' && !opaque) this.onBreak?.(exchange);
      if (exchange && this.connection.identity && !overridesAuthorization(outgoing))
        this.onResponse?.(exchange);
    });
    return transfer;
  }

  recordRequest(outgoing: Outgoing): Exchange {
    const { protocol, cause, purpose, probe, method, url, headers, body, channel, follows, restMethod } =
      outgoing;
    const exchange = this.recorder.next('exchange');
    const carrier = outgoing.carrier?.exchange?.request.exchange;
    const about = { protocol, cause, purpose, probe, channel, carrier, follows, restMethod };
    const connection = this.connection.id;
    // The user's own bodies are recorded unredacted, so that they can be sent again.
    const isOurs = cause.operation === undefined && typeof body === 'string';
    this.recorder.record(
      { type: 'request', connection, exchange, method, url, headers, ...about },
      toBytes(isOurs ? this.recorder.redactor.text(body) : body),
    );
    return this.recorder.model.exchanges.get(exchange)!;
  }

  beginOperation(method: string, title: string, isRaw?: boolean): Operation {
    const operation = `op${this.recorder.next('operation')}`;
    this.recorder.record({
      type: 'operation',
      connection: this.connection.id,
      operation,
      method,
      title: clip(title, 200),
      isRaw,
    });
    return this.recorder.model.operations.get(operation)!;
  }

  /** Records a user's action, and returns the cause to give whatever is sent for it. */
  recordAction(
    operation: Operation,
    kind: ActionKind,
    effect: string,
    input?: string,
    question?: Question,
    isReply?: boolean,
  ): Cause {
    const cause = { operation: operation.id, action: `a${this.recorder.next('action')}` };
    this.recorder.record({ type: 'action', ...cause, kind, effect, input, question: question?.id, isReply });
    return cause;
  }

  note(title: string, text: string, cause: Cause = {}, verdict?: NoteRecord['verdict']): void {
    if (this.isClosed) return;
    this.recorder.record({ type: 'note', connection: this.connection.id, cause, title, text, verdict });
  }

  /** Says that a refused call will be sent again, so its operation has not failed. */
  noteRetry(title: string, text: string, cause: Cause): void {
    if (this.isClosed) return;
    this.recorder.record({ type: 'note', connection: this.connection.id, cause, title, text, isRetry: true });
  }

  setStatus(status: Omit<StatusRecord, 'type' | 'connection'>): void {
    if (!this.isClosed) this.recorder.record({ type: 'status', connection: this.connection.id, ...status });
  }

  noticeUnterminated(exchange: Exchange, pending: string, accept: () => void): void {
    const text = 'An event is unterminated: no blank line follows it, so strict clients hang or drop it.';
    this.note('unterminated event', `${text} Pending: ${clip(pending, 2000)}`, exchange.request.cause);
    this.#unterminated.push(accept);
    const take = (): void => {
      this.pins.acceptsUnterminated = true;
      this.note(
        'accepting unterminated events',
        'From now on, an event is read even if no blank line follows it.',
      );
      for (const acceptPending of this.#unterminated.splice(0)) acceptPending();
    };
    this.notices.set('unterminated', { text, choices: [{ label: 'Accept such events', take }] });
  }

  /** Closes every open transfer. The connection can still send new ones. */
  closeTransfers(reason: string): void {
    // Newest first, so that no freed slot starts a request that was still waiting.
    for (const transfer of [...this.#transfers].reverse()) transfer.close(reason);
  }

  /** Closes at once, without telling the server. */
  close(): void {
    this.closeTransfers('disconnected');
    this.#phase = 'closed';
    this.onClose?.();
  }

  /** Closes gracefully: waits briefly for cancels in flight, then ends the session. Resolves once nothing is open. */
  async end(endSession: () => void): Promise<void> {
    this.#phase = 'closing';
    if (this.#cancels.size > 0)
      await Promise.race([allEnded(this.#cancels), sleep(this.clock, CANCEL_GRACE_MS)]);
    this.closeTransfers('disconnected');
    endSession();
    this.onClose?.();
    await allEnded(this.#transfers);
    this.#phase = 'closed';
  }

  #receive(message: Message): void {
    const { envelope, call } = message;
    if (message.isLossy) noteLossyText(this, message);
    if (call && envelope.type !== 'request') {
      // The oldest come first, so the search ends before a long queue of requests that are yet to be sent.
      for (const transfer of this.#transfers) {
        if (transfer.exchange?.call !== call) continue;
        transfer.answer(message);
        break;
      }
    }
    if (this.#listener) this.#listener(message);
    else if (envelope.type === 'request') this.#earlyRequests.push(message);
  }
}
