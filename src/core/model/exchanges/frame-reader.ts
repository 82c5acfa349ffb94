import type { Header, Side } from '../../capture/records';
import type { Decoded } from '../../framing/decode';
import type { Frame } from '../../framing/frame';
import { errorCodeOf, isResponse, METHOD_NOT_FOUND, type Envelope } from '../../framing/json-rpc';
import type { Checks } from '../checks/check';
import type { Pauses } from '../checks/pauses';
import type { Connection } from '../connection';
import { noteReply } from '../operations/delivery';
import { failIfLossy } from '../operations/lossy-result';
import type { Operation } from '../operations/operation';
import { noteRawReply } from '../operations/raw-outcome';
import { isFailure } from '../operations/states';
import type { Protocol, Reader, RowFacts } from '../protocol';
import { frameCaption } from '../rows/captions';
import type { RowIndex, RowKind } from '../rows/row-index';
import { isHttpError, isSuccess, type Exchange, type Message } from './exchange';
import { contentsOf, type RowFraming } from './frame-contents';
import { followCarrier } from './unreadable-answer';

const LARGE_FRAME_BYTES = 32_768;
const NO_EVENTS: Frame['type'][] = ['comment', 'stderr', 'status'];

export interface ExchangeContext {
  rows: RowIndex;
  pauses: Pauses;
  connection: Connection;
  protocol: Protocol | undefined;
  reader: Reader | undefined;
  check: Checks | undefined;
  isProvoked(exchange: Exchange, operation: Operation | undefined): boolean;
  onMessage(message: Message): void;
}

type Facts = Omit<RowFacts, 'kind'> & { kind: RowKind; isUnknownMethod?: boolean };

/** Turns one exchange's frames into messages and rows. */
export class FrameReader {
  readonly #exchange: Exchange;
  readonly #context: ExchangeContext;
  /** The time and the headers of the record that is being read. */
  at: number;
  headers: Header[] | undefined;
  /** Whether that record's bytes are a tap's own. */
  isInjected: true | undefined;

  constructor(exchange: Exchange, context: ExchangeContext) {
    this.#exchange = exchange;
    this.#context = context;
    this.at = exchange.request.at;
  }

  read(frame: Frame, from: Side, framing: RowFraming): void {
    const exchange = this.#exchange;
    const { rows, connection, protocol, check } = this.#context;
    const firstRow = rows.length;
    const size = frame.end - frame.start;
    if (from === 'server' && !NO_EVENTS.includes(frame.type)) exchange.eventCount++;
    if (frame.sse) this.#readSseFields(frame);
    const contents = contentsOf(frame, exchange, from);
    const isInjected = frame.type === 'stderr' ? undefined : this.isInjected;
    if (from === 'server' && frame.problem) exchange.problem = frame.problem;
    else if (from === 'server' && frame.type !== 'stderr') this.#noteIfUnread(frame, contents[0]!, firstRow);
    for (let item = 0; item < contents.length; item++) {
      const decoded = contents[item]!;
      const facts =
        decoded.type === 'message'
          ? this.#readMessage(decoded.envelope, frame, from)
          : this.#readOther(decoded, frame, from);
      const { kind, method, state, isError, isUnknownMethod, isBookkeeping } = facts;
      const { operation = exchange.operation } = facts;
      const asked = (isError && rows.calls.get(rows.length)?.exchange) || exchange;
      const rowClass = {
        kind,
        connection,
        from,
        framing,
        method,
        state,
        exchange,
        operation,
        isError,
        isUnknownMethod,
        isBookkeeping,
        isInjected,
        isProvoked: (isError && from === 'server' && this.#context.isProvoked(asked, operation)) || undefined,
        item,
      };
      const row = (exchange.lastRow = rows.add(this.at, rowClass, frame.start, size));
      if (operation && from === 'server') operation.lastHeardAt = this.at;
      if (this.headers) rows.headers.set(row, this.headers);
      if (size > LARGE_FRAME_BYTES) rows.captions.set(row, frameCaption(frame, decoded, rowClass, protocol));
    }
    check?.frame({ frame, framing, contents, from, exchange, row: firstRow });
  }

  #noteIfUnread(frame: Frame, { type }: Decoded, row: number): void {
    const { unread, call } = this.#exchange;
    // An event with a name of its own may hold anything, an attempt at a message included.
    const isUnread =
      type === 'undecodable' ||
      (type === 'document' && (frame.type !== 'body' || call)) ||
      (type === 'event' && frame.text?.includes('jsonrpc'));
    if (isUnread && !this.isInjected) unread!.unreadable(frame, row);
    else unread!.readable(frame);
  }

  #readSseFields({ type, sse, text }: Frame): void {
    const announced = this.#exchange.sse;
    if (type === 'unfinished') announced.isUnterminated = text !== undefined;
    if (type !== 'event') return;
    announced.isUnterminated = false;
    if (sse!.id !== undefined) announced.lastId = sse!.id;
    if (sse!.retry !== undefined) announced.retry = sse!.retry;
    if (sse!.event !== 'endpoint' || this.#exchange.call) return;
    announced.endpoint ??= text?.trim();
    announced.endpointRow ??= this.#context.rows.length;
    this.#exchange.isCarrier = true;
  }

  #readMessage(envelope: Envelope, { isLossy }: Frame, from: Side): Facts {
    const exchange = this.#exchange;
    const { rows, connection, reader, check } = this.#context;
    const call = connection.calls.match(envelope, from, exchange, rows.length);
    if (call && (call.replyRow ?? call.row) === rows.length) rows.calls.set(rows.length, call);
    if (call?.answered) rows.unanswered.delete(call);
    else if (call) rows.unanswered.add(call);
    const message: Message = {
      envelope,
      from,
      exchange,
      call,
      at: this.at,
      row: rows.length,
      headers: this.headers,
      isLossy,
      isInjected: this.isInjected,
    };
    const isCall = !isResponse(envelope);
    followCarrier(message);
    if (from === 'server') {
      if (!isCall && call) call.exchange.replyRow ??= message.row;
      exchange.lastMessageRow = message.row;
      noteReply(message);
      noteRawReply(message);
    }
    const facts = reader?.message(message);
    const operation = (message.operation = facts?.operation ?? call?.operation);
    if (operation && from === 'server') failIfLossy(operation, message);
    check?.message(message);
    this.#context.onMessage(message);
    return {
      kind: facts?.kind ?? (isCall ? envelope.type : 'response'),
      method: facts?.method ?? (isCall ? envelope.method : call?.method),
      state: facts?.state,
      operation,
      isError: isFailure(facts?.state) || (facts?.isError ?? envelope.type === 'error'),
      isUnknownMethod: errorCodeOf(envelope) === METHOD_NOT_FOUND,
      isBookkeeping: facts?.isBookkeeping,
    };
  }

  #readOther(decoded: Decoded, frame: Frame, from: Side): Facts {
    const exchange = this.#exchange;
    if (decoded.type === 'comment' || decoded.type === 'log') return { kind: decoded.type };
    if (decoded.type === 'event') {
      const { event, id, retry } = frame.sse ?? {};
      const isPriming = !frame.text && (event ?? 'message') === 'message' && (id ?? retry) !== undefined;
      return { kind: 'event', method: event, isBookkeeping: isPriming };
    }
    if (from === 'client') return { kind: 'request' };
    if (frame.problem) return { kind: 'invalid', isError: true };
    if (frame.type === 'status') return { kind: 'response', isError: true };
    // An error page, a redirect, an empty 202, "Accepted" and an agent's card are all valid responses, though none is JSON-RPC.
    const owesMessage = exchange.call && !exchange.carrier && isSuccess(exchange) && decoded.type !== 'empty';
    if (frame.type !== 'body' || owesMessage) return { kind: 'invalid', isError: true };
    if (decoded.type === 'document' && isSuccess(exchange)) {
      exchange.document = decoded.json;
      this.#context.reader?.document?.(decoded.json, this.#context.rows.length);
    }
    // A call's own answer must follow elsewhere, or this row is the only sign that none came.
    const isAcknowledgement = exchange.response?.status === 202 && (!exchange.call || !!exchange.carrier);
    return { kind: 'response', isError: isHttpError(exchange), isBookkeeping: isAcknowledgement };
  }
}
