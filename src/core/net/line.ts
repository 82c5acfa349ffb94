import { mergeHeaders } from '../capture/headers';
import type { ActionKind, Cause, Diagnosis, Header, NoteRecord } from '../capture/records';
import type { Connection } from '../model/connection';
import type { Message } from '../model/exchange';
import type { Operation, Question } from '../model/operation';
import type { Clock, HttpRequest } from './ports';
import type { Recorder } from './recorder';
import { Transfer, type Outgoing } from './transfer';

/** One live connection as its driver uses it: it sends, and it puts on record what it did and why. */
export class Line {
  readonly connection: Connection;
  /** Where the user's headers may go. A server cannot add to this; only the user can. */
  readonly trustedOrigins: Set<string>;
  readonly #recorder: Recorder;
  readonly #transfers = new Set<Transfer>();
  #isClosed = false;
  onMessage: ((message: Message) => void) | undefined;

  constructor(
    recorder: Recorder,
    readonly address: URL,
    readonly userHeaders: Header[],
  ) {
    const id = `c${recorder.next('connection')}`;
    const { route, blindSpots } = recorder.network;
    recorder.record({ type: 'connection', connection: id, address: address.href, route, blindSpots });
    recorder.listen(id, (message) => this.#receive(message));
    this.#recorder = recorder;
    this.connection = recorder.model.connections.get(id)!;
    this.trustedOrigins = new Set([address.origin]);
  }

  get clock(): Clock {
    return this.#recorder.clock;
  }

  get pageOrigin(): string | undefined {
    return this.#recorder.network.pageOrigin;
  }

  get isClosed(): boolean {
    return this.#isClosed;
  }

  /** The request as it would leave. A header that the user set wins over ours. */
  complete<T extends HttpRequest>(request: T): T {
    const isTrusted = !request.opaque && this.trustedOrigins.has(new URL(request.url).origin);
    return isTrusted ? { ...request, headers: mergeHeaders(request.headers, this.userHeaders) } : request;
  }

  send(outgoing: Outgoing): Transfer {
    const slots = this.#recorder.slotsFor(outgoing.url);
    const transfer = new Transfer(this.#recorder, this.connection.id, this.complete(outgoing), slots);
    this.#transfers.add(transfer);
    void transfer.ended.then(() => this.#transfers.delete(transfer));
    if (this.#isClosed) transfer.close('disconnected');
    else if (!slots.acquire(transfer) && outgoing.pace === 'lasting') {
      const text = `A browser opens ${slots.capacity} connections to a host, and one is kept for Cancel. This goes out when a stream ends.`;
      this.note('waiting for a connection', text, outgoing.cause);
    }
    return transfer;
  }

  beginOperation(method: string, title: string): Operation {
    const operation = `op${this.#recorder.next('operation')}`;
    this.#recorder.record({ type: 'operation', connection: this.connection.id, operation, method, title });
    return this.#recorder.model.operations.get(operation)!;
  }

  /** Records a user's action, and returns the cause to give whatever is sent for it. */
  act(operation: Operation, kind: ActionKind, effect: string, input?: string, question?: Question): Cause {
    const cause = { operation: operation.id, action: `a${this.#recorder.next('action')}` };
    this.#recorder.record({ type: 'action', ...cause, kind, effect, input, question: question?.id });
    return cause;
  }

  note(title: string, text: string, cause: Cause = {}, verdict?: NoteRecord['verdict']): void {
    if (this.#isClosed) return;
    this.#recorder.record({ type: 'note', connection: this.connection.id, cause, title, text, verdict });
  }

  /** Shows a problem that leaves the connection usable. */
  warn(diagnosis: Diagnosis): void {
    if (this.#isClosed) return;
    this.#recorder.record({ type: 'status', connection: this.connection.id, phase: 'connected', diagnosis });
  }

  /** Closes everything that is open, then lets `farewell` send its last requests. */
  close(farewell?: () => void): void {
    // Newest first, so that no freed slot starts a request that was still waiting.
    for (const transfer of [...this.#transfers].reverse()) transfer.close('disconnected');
    farewell?.();
    this.#isClosed = true;
  }

  #receive(message: Message): void {
    const { envelope, call } = message;
    if (call && envelope.type !== 'request') {
      for (const transfer of this.#transfers) {
        if (transfer.exchange === call.exchange && call === call.exchange.call) transfer.answer(message);
      }
    }
    this.onMessage?.(message);
  }
}
