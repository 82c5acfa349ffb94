import { codingOf, mediaType } from '../../capture/headers';
import type { ChunkRecord, CloseRecord, ResponseRecord, Timed } from '../../capture/records';
import { concatBytes, decodeUtf8, NO_BYTES } from '../../framing/bytes';
import type { Frame, Framer, FrameSink } from '../../framing/frame';
import { createFramer, type Framing } from '../../framing/framers';
import { SseParser } from '../../framing/sse-parser';
import { bufferingSign } from '../checks/timing/buffering';
import { frameLimitText, LIMITS } from '../limits';
import { noteEnd } from '../operations/delivery';
import { noteRawEnd, noteRawStart } from '../operations/raw-outcome';
import { isActive } from '../operations/states';
import type { Caption } from '../protocol';
import { closeCaption, openCaption } from '../rows/captions';
import type { RowClass } from '../rows/row-index';
import { awaitsCarrier, isOnChannel, isStream, type Exchange } from './exchange';
import { frameOf } from './frame-contents';
import { FrameReader, type ExchangeContext } from './frame-reader';
import { grpc, grpcFor } from './grpc';
import { MIN_RUN, RunReader } from './runs';
import type { Stretch } from './stretches';
import { Unread } from './unread';

const EXCERPT_BYTES = 2000;
/** Enough for a stack trace. */
const STDERR_CHARACTERS = 4000;
/** A file may hold a whole flood in one chunk. */
const MAX_ARRIVED = 2048;
const LF = 0x0a;

function framingOf(exchange: Exchange): Framing | 'grpc' {
  const { request, response } = exchange;
  if (grpcFor(request) && grpcFor(response!)) return 'grpc';
  if (request.channel === 'stdio') return 'lines';
  if (request.channel === 'webhook' || request.channel === 'app' || response?.status === 101)
    return 'messages';
  return isStream(exchange) ? 'sse' : 'body';
}

/** Follows one exchange from its request to its end, and cuts its bytes into frames as they arrive. */
export class ExchangeReader {
  readonly #exchange: Exchange;
  readonly #context: ExchangeContext;
  readonly #frames: FrameReader;
  #framing: Framing | 'grpc' = 'body';
  #framer: Framer | undefined;
  #stderr: Framer | undefined;
  /** The frames of the chunk that is being cut. They are read together, since a run is known by its whole. */
  #arrived: Frame[] | undefined;
  #runs: RunReader | undefined;
  /** The stretches of that chunk, if they are wanted. */
  #found: Stretch[] | undefined;
  /** How far the framer has got. */
  #offset = 0;
  #unframedBytes = 0;
  #firstBytes: Uint8Array = NO_BYTES;

  constructor(exchange: Exchange, body: Uint8Array, context: ExchangeContext) {
    this.#exchange = exchange;
    this.#context = context;
    this.#frames = new FrameReader(exchange, context);
    exchange.action?.sentRows.push(exchange.firstRow);
    const isOneLine = body.length > 0 && body.indexOf(LF) === body.length - 1;
    const isLine = exchange.carrier?.request.channel === 'stdio' && isOneLine;
    const framing = isLine ? 'lines' : grpcFor(exchange.request) ? 'grpc' : 'body';
    this.#frames.read(frameOf(exchange, 'client', framing, body), 'client', framing);
    if (exchange.carrier && exchange.isRaw && !exchange.call) exchange.carrier.notifiedAt = exchange.firstRow;
    noteRawStart(exchange);
    if (isOnChannel(exchange) && !exchange.call) this.conclude(exchange.request.at);
  }

  /** The data of an SSE event that is waiting for its blank line. */
  get pendingText(): string | undefined {
    return this.#framer instanceof SseParser ? this.#framer.pendingText : undefined;
  }

  respond(response: Timed<ResponseRecord>): void {
    const exchange = this.#exchange;
    exchange.response = response;
    if (response.intervention) this.#frames.isInjected = true;
    exchange.responseType = mediaType(response.headers);
    const framing = (this.#framing = framingOf(exchange));
    exchange.unread = new Unread({
      framing: framing === 'grpc' ? 'messages' : framing,
      mediaType: exchange.responseType,
      coding: codingOf(exchange.response?.headers ?? []),
      isExpected: this.#framing === 'body' || exchange.request.restMethod !== undefined,
    });
    const sink: FrameSink = {
      frame: (frame) => {
        this.#unframedBytes = 0;
        if (!this.#arrived) this.#frames.read(frame, 'server', this.#framing);
        else if (this.#arrived.push(frame) === MAX_ARRIVED) this.#readTogether(this.#arrived.splice(0));
      },
      extendLast: (end) => {
        const last = this.#arrived?.at(-1);
        if (last) last.end = end;
        else this.#context.rows.extend(exchange.lastRow, end);
      },
    };
    this.#framer = framing === 'grpc' ? grpc().startResponse(exchange, sink) : createFramer(framing, sink);
    this.#offset = 0;
    this.#context.check?.response(exchange);
    if (framing === 'body' || framing === 'sse' || framing === 'grpc') return;
    this.#addRow(response.at, { kind: 'log' }, openCaption(exchange));
  }

  receive(record: Timed<ChunkRecord>, bytes: Uint8Array): void {
    const { at, isStderr, headers, intervention } = record;
    const exchange = this.#exchange;
    this.#frames.at = at;
    this.#frames.headers = headers;
    if (isStderr) return this.#receiveStderr(bytes);
    this.#frames.isInjected = (intervention ?? exchange.response?.intervention) ? true : undefined;
    exchange.firstByteAt ??= at;
    const isText = this.#framing !== 'grpc';
    if (isText && this.#firstBytes.length < EXCERPT_BYTES) {
      // Decoded whole each time, since a chunk may end inside a character.
      const wanted = bytes.subarray(0, EXCERPT_BYTES - this.#firstBytes.length);
      this.#firstBytes = this.#firstBytes.length > 0 ? concatBytes([this.#firstBytes, wanted]) : wanted;
      exchange.bodyStart = decodeUtf8(this.#firstBytes);
    }
    this.#unframedBytes += bytes.length;
    if (this.#framer && this.#unframedBytes > LIMITS.frameBytes) this.#stopFraming(at);
    if (this.#framer && isText) exchange.unread!.receive(bytes, this.#context.rows.length);
    this.#readChunk(record, bytes);
  }

  /** Passes over the stretches that are known, or else notes those that it finds. */
  #readChunk(record: Timed<ChunkRecord>, bytes: Uint8Array): void {
    const { stretches } = this.#context;
    const [known, base] = [stretches?.get(record), this.#offset];
    this.#found = stretches && !known && this.#framer?.skip ? [] : undefined;
    for (const stretch of known ?? [])
      this.#passOver(stretch, this.#cut(bytes.subarray(this.#offset - base, stretch.start - base)));
    this.#readTogether(this.#cut(bytes.subarray(this.#offset - base)));
    if (this.#found?.length) stretches!.set(record, this.#found);
  }

  #cut(bytes: Uint8Array): Frame[] {
    const arrived = (this.#arrived = []);
    this.#framer?.push(bytes);
    this.#arrived = undefined;
    this.#offset += bytes.length;
    return arrived;
  }

  #passOver(stretch: Stretch, before: Frame[]): void {
    const lead = before.at(-1)?.end === stretch.start ? before.splice(-2) : [];
    this.#readTogether(before);
    const length = this.#runReader.readStretch(lead, stretch);
    this.#framer?.skip?.(length);
    this.#offset += length;
  }

  #readTogether(frames: Frame[]): void {
    if (frames.length >= MIN_RUN) this.#runReader.read(frames, this.#found);
    else for (const frame of frames) this.#frames.read(frame, 'server', this.#framing);
  }

  get #runReader(): RunReader {
    return (this.#runs ??= new RunReader(this.#frames, this.#framing));
  }

  /** Gives up on a frame that is too large for a worker to parse. */
  #stopFraming(at: number): void {
    const exchange = this.#exchange;
    const { operation } = exchange;
    const summary = frameLimitText();
    this.#framer = undefined;
    exchange.isPartlyRead = true;
    exchange.unread!.discard();
    this.#addRow(at, { kind: 'log', operation, isError: true }, { label: 'frame too large', summary });
    operation?.giveUp('unknown', summary, at);
  }

  acceptPending(at: number): void {
    if (!(this.#framer instanceof SseParser)) return;
    this.#frames.at = at;
    this.#framing = 'unterminated-sse';
    this.#framer.flush('event');
    this.#framing = 'sse';
  }

  close(close: Timed<CloseRecord>): void {
    const exchange = this.#exchange;
    this.#frames.at = close.at;
    exchange.close = close;
    if (this.#framing === 'lines' || close.by === 'client') exchange.unread?.giveUp();
    // A frame that we saw only in part is not the server's fault.
    if (close.isCut) exchange.isPartlyRead = true;
    else if (!close.intervention) this.#framer?.end();
    exchange.unread?.discard();
    this.#stderr?.end();
    const error = this.#framing === 'grpc' && grpc().errorFrame(exchange);
    if (close.intervention) this.#frames.isInjected = true;
    if (error) this.#frames.read(error, 'server', 'grpc-status');
    // A plain body that arrived whole needs no row for its close.
    const isPlain = this.#framing === 'grpc' ? grpc().isPlainAnswer(exchange) : this.#framing === 'body';
    if (!isPlain || close.by !== 'server' || close.isCut || close.intervention) {
      const { operation } = exchange;
      const lacksStatus =
        this.#framing === 'grpc' && close.by === 'server' && !close.isCut && !grpc().statusName(exchange);
      const isError =
        lacksStatus ||
        (close.by === 'network' && !close.isCut) ||
        (exchange.request.channel === 'stdio' && close.by === 'server' && close.code !== 0);
      const isBookkeeping = !lacksStatus && this.#isCleanEnd(close);
      const isInjected = close.intervention ? true : undefined;
      this.#addRow(
        close.at,
        { kind: 'close', operation, isError, isBookkeeping, isInjected },
        closeCaption(exchange),
      );
    }
    this.#context.check?.closed(exchange);
    if (!close.isContinued && !awaitsCarrier(exchange)) this.conclude(close.at);
    if (exchange.unread?.answers.length === 0) exchange.unread = undefined;
    // An operation that has completed needs no explanation.
    if (exchange.operation?.state === 'completed' && exchange.call?.hasResult && !exchange.isRaw)
      exchange.bodyStart = '';
  }

  /** Whether a stream ended once it had said all that it had to. An agent's must outlast the work on its task. */
  #isCleanEnd({ by, isCut, action }: CloseRecord): boolean {
    const exchange = this.#exchange;
    const { call, operation } = exchange;
    if (by === 'network' || isCut || action || !isStream(exchange) || call?.replyRow === undefined)
      return false;
    const isEarly = operation?.stream === exchange && isActive(operation.state);
    return !isEarly && !exchange.isPartlyRead && !exchange.sse.isUnterminated && !bufferingSign(exchange);
  }

  /** Nothing more will come of the exchange. */
  conclude(at: number): void {
    noteEnd(this.#exchange);
    noteRawEnd(this.#exchange, at);
    this.#context.reader?.ended(this.#exchange, { at, row: this.#exchange.lastRow });
  }

  #addRow(at: number, rowClass: Omit<RowClass, 'connection'>, caption: Caption): void {
    const { rows, connection } = this.#context;
    this.#exchange.lastRow = rows.add(at, { ...rowClass, connection, exchange: this.#exchange });
    rows.captions.set(this.#exchange.lastRow, caption);
  }

  #receiveStderr(bytes: Uint8Array): void {
    const text = this.#exchange.stderrEnd + decodeUtf8(bytes.subarray(-4 * STDERR_CHARACTERS));
    // It is cut between lines where it can be, so that no escape sequence or secret is halved.
    this.#exchange.stderrEnd =
      text.length > STDERR_CHARACTERS ? text.slice(-STDERR_CHARACTERS).replace(/^.*\n(?=\s*\S)/, '') : text;
    this.#stderr ??= createFramer('stderr', {
      frame: (frame) => this.#frames.read(frame, 'server', 'stderr'),
      extendLast() {},
    });
    this.#stderr.push(bytes);
  }
}
