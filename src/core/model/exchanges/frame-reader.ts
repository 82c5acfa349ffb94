import type { Header, Side } from '../../capture/records';
import type { Decoded } from '../../framing/decode';
import type { Frame } from '../../framing/frame';
import { errorCodeOf, isResponse, METHOD_NOT_FOUND, type Envelope } from '../../framing/json-rpc';
import type { Checks } from '../checks/check';
import type { Findings, Kind } from '../checks/findings';
import type { Pauses } from '../checks/pauses';
import type { Reporter } from '../checks/reporter';
import type { Connection } from '../connection';
import { noteReply } from '../operations/delivery';
import { failIfLossy } from '../operations/lossy-result';
import type { Operation } from '../operations/operation';
import { noteRawReply } from '../operations/raw-outcome';
import { isFailure } from '../operations/states';
import type { Protocol, Reader, Repeat, RowFacts, Variation } from '../protocol';
import { frameCaption } from '../rows/captions';
import type { RowIndex, RowKind } from '../rows/row-index';
import { isHttpError, isSuccess, type Exchange, type Message } from './exchange';
import { contentsOf, type RowFraming } from './frame-contents';
import type { Stretches } from './stretches';
import { followCarrier } from './unreadable-answer';

export const LARGE_FRAME_BYTES = 32_768;
const NO_EVENTS: Frame['type'][] = ['comment', 'stderr', 'status'];

export interface ExchangeContext {
  rows: RowIndex;
  pauses: Pauses;
  /** Only for a capture that is stored. */
  stretches: Stretches | undefined;
  connection: Connection;
  protocol: Protocol | undefined;
  reader: Reader | undefined;
  check: Checks | undefined;
  reporter: Reporter;
  findings: Findings;
  isProvoked(exchange: Exchange, operation: Operation | undefined): boolean;
  onMessage(message: Message): void;
}

/** A frame's only message, which may stand for its repeats. */
export interface Reading {
  message: Message;
  framing: RowFraming;
  /** All that the checks found in it, which has come so often that it is only counted. */
  faults: Kind[];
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

  /** Returns the frame's message, if it holds one and nothing else. */
  read(frame: Frame, from: Side, framing: RowFraming): Message | undefined {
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
    let message: Message | undefined;
    for (let item = 0; item < contents.length; item++) {
      const decoded = contents[item]!;
      message = decoded.type === 'message' ? this.#messageOf(decoded.envelope, frame, from) : undefined;
      const facts = message ? this.#readMessage(message) : this.#readOther(decoded, frame, from);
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
    // A batch's only item has the batch's text around it.
    return message?.envelope.json.text === frame.text ? message : undefined;
  }

  variationOf(message: Message): Variation | undefined {
    return this.#context.protocol?.variationOf(message);
  }

  /** Reads a server's frame, and returns the reading unless the frames like it need reading too. */
  readRepeatable(frame: Frame, framing: RowFraming): Reading | undefined {
    const { reporter, findings, reader, check } = this.#context;
    const before = reporter.count;
    const message = this.read(frame, 'server', framing);
    if (!message || reader?.needsRepeats?.(message) || check?.needsRepeats(message)) return undefined;
    // A fault may lie in the SSE id, which no other frame shares.
    const faults = frame.sse?.id === undefined ? findings.countedOn(message.row) : [];
    if (reporter.count > before + faults.length) return undefined;
    const { action, interference, isCarrier } = this.#exchange;
    // These follow each message: an action its replies, a tap its changes, and a channel its answers.
    const isFollowed = action?.outcome === 'requested' || interference || (isCarrier && message.call);
    return isFollowed ? undefined : { message, framing, faults };
  }

  /** Gives a repeat its row. Its SSE id is its own, so that is still checked. */
  repeat({ message, framing, faults }: Reading, frame: Frame): number {
    const exchange = this.#exchange;
    const { rows, findings, check } = this.#context;
    const row = (exchange.lastRow = rows.repeat(message.row, frame.start, frame.end - frame.start));
    exchange.eventCount++;
    findings.countAgain(faults, row);
    if (frame.sse?.id === undefined) return row;
    this.#readSseFields(frame);
    const contents: Decoded[] = [{ type: 'message', envelope: message.envelope }];
    check?.frame({ frame, framing, contents, from: 'server', exchange, row });
    return row;
  }

  readContent({ message }: Reading, repeats: Repeat[]): void {
    this.#context.reader?.repeats?.(message, repeats);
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

  #messageOf(envelope: Envelope, { isLossy }: Frame, from: Side): Message {
    const exchange = this.#exchange;
    const { rows, connection } = this.#context;
    const call = connection.calls.match(envelope, from, exchange, rows.length);
    if (call && (call.replyRow ?? call.row) === rows.length) rows.calls.set(rows.length, call);
    if (call?.answered) rows.unanswered.delete(call);
    else if (call) rows.unanswered.add(call);
    return {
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
  }

  #readMessage(message: Message): Facts {
    const { envelope, from, exchange, call } = message;
    const { reader, check } = this.#context;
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
