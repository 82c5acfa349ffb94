import type { CloseRecord, ResponseRecord, Side, Timed } from '../capture/records';
import { decodeUtf8 } from '../framing/bytes';
import { decodeFrame, type Decoded } from '../framing/decode';
import type { Frame, Framer } from '../framing/frame';
import { createFramer, reframe } from '../framing/framers';
import type { Envelope } from '../framing/json-rpc';
import { closeCaption, frameCaption } from './captions';
import type { Connection } from './connection';
import { noteEnd, noteReply } from './delivery';
import { isHttpError, isStream, type Exchange, type Message } from './exchange';
import type { Protocol, Reader, RowFacts } from './protocol';
import type { RowIndex, RowKind } from './row-index';

const BODY_START_BYTES = 2000;
const LARGE_FRAME_BYTES = 32_768;

export interface ExchangeContext {
  rows: RowIndex;
  connection: Connection;
  protocol: Protocol | undefined;
  reader: Reader | undefined;
  onMessage(message: Message): void;
}

/** Turns one exchange's bytes into frames, messages and rows as they arrive. */
export class ExchangeReader {
  readonly #exchange: Exchange;
  readonly #context: ExchangeContext;
  #framer: Framer | undefined;
  #now: number;

  constructor(exchange: Exchange, body: Uint8Array, context: ExchangeContext) {
    this.#exchange = exchange;
    this.#context = context;
    this.#now = exchange.request.at;
    exchange.action?.sentRows.push(exchange.firstRow);
    this.#readFrame(reframe('body', body), 'client');
  }

  respond(response: Timed<ResponseRecord>): void {
    const exchange = this.#exchange;
    exchange.response = response;
    this.#framer = createFramer(isStream(exchange) ? 'sse' : 'body', {
      frame: (frame) => this.#readFrame(frame, 'server'),
      extendLast: (end) => this.#context.rows.extend(exchange.lastRow, end),
    });
  }

  receive(bytes: Uint8Array, at: number): void {
    const exchange = this.#exchange;
    this.#now = at;
    exchange.firstByteAt ??= at;
    const wanted = BODY_START_BYTES - exchange.bodyStart.length;
    if (wanted > 0) exchange.bodyStart += decodeUtf8(bytes.subarray(0, wanted));
    this.#framer?.push(bytes);
  }

  close(close: Timed<CloseRecord>): void {
    const exchange = this.#exchange;
    const { rows, connection, reader } = this.#context;
    this.#now = close.at;
    exchange.close = close;
    this.#framer?.end();
    // A body that arrived whole is its own end.
    if (isStream(exchange) || close.by !== 'server') {
      const { operation } = exchange;
      const isError = close.by === 'network';
      exchange.lastRow = rows.add(close.at, { kind: 'close', connection, exchange, operation, isError });
      rows.captions.set(exchange.lastRow, closeCaption(exchange));
    }
    noteEnd(exchange);
    reader?.ended(exchange, { at: close.at, row: exchange.lastRow });
  }

  #readFrame(frame: Frame, from: Side): void {
    const exchange = this.#exchange;
    const { rows, connection, protocol } = this.#context;
    const size = frame.end - frame.start;
    if (from === 'server' && frame.type !== 'comment') exchange.eventCount++;
    const contents = decodeFrame(frame);
    for (let item = 0; item < contents.length; item++) {
      const decoded = contents[item]!;
      const facts =
        decoded.type === 'message'
          ? this.#readMessage(decoded.envelope, from)
          : this.#readOther(decoded, frame, from);
      const { kind, method, state, isError, operation = exchange.operation } = facts;
      const framing = frame.type === 'body' ? 'body' : 'sse';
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
        item,
      } as const;
      exchange.lastRow = rows.add(this.#now, rowClass, frame.start, size);
      if (from === 'server') operation?.ticks.add(this.#now);
      if (size > LARGE_FRAME_BYTES) {
        rows.captions.set(exchange.lastRow, frameCaption(frame, decoded, rowClass, protocol));
      }
    }
  }

  #readMessage(envelope: Envelope, from: Side): RowFacts & { kind: RowKind } {
    const exchange = this.#exchange;
    const { rows, connection, reader } = this.#context;
    const call = connection.calls.match(envelope, from, exchange);
    const message: Message = { envelope, from, exchange, call, at: this.#now, row: rows.length };
    const isCall = envelope.type === 'request' || envelope.type === 'notification';
    if (from === 'server' && !isCall && call) call.exchange.replyRow ??= message.row;
    if (from === 'server') noteReply(message);
    const facts = reader?.message(message);
    this.#context.onMessage(message);
    return {
      kind: facts?.kind ?? (isCall ? envelope.type : 'response'),
      method: facts?.method ?? (isCall ? envelope.method : call?.method),
      state: facts?.state,
      operation: facts?.operation ?? call?.operation,
      isError: facts?.isError ?? envelope.type === 'error',
    };
  }

  #readOther(decoded: Decoded, frame: Frame, from: Side): RowFacts & { kind: RowKind } {
    const exchange = this.#exchange;
    if (decoded.type === 'comment') return { kind: 'comment' };
    if (decoded.type === 'event') return { kind: 'event', method: frame.sse?.event };
    if (from === 'client') return { kind: 'request' };
    const isError = isHttpError(exchange);
    // An error page, an empty 202 and an agent's card are all fair answers, though none is JSON-RPC.
    const owesMessage = exchange.call !== undefined && !isError && decoded.type !== 'empty';
    if (frame.type !== 'body' || owesMessage) return { kind: 'invalid', isError: true };
    if (decoded.type === 'document' && !isError) {
      exchange.document = decoded.json;
      this.#context.reader?.document?.(decoded.json, this.#context.rows.length);
    }
    return { kind: 'response', isError };
  }
}
