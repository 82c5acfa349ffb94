import type { BlindSpot } from '../capture/records';
import { toBytes } from '../framing/bytes';
import { originOf } from '../net/address';
import { COMPANION_GONE, type Head, type HttpRequest, type HttpResponse, type Network } from '../net/ports';
import { PieceQueue } from '../net/ports/piece-queue';
import { costOf, pack, WINDOW_BYTES, type PageMessage, type StreamMessage } from './messages';

interface Stream {
  queue: PieceQueue;
  respond(head: Head): void;
  fail(error: Error): void;
}

/** The page's end of the relay. It does no I/O itself: it posts through a callback, and is fed through `receive`. */
export class RelayClient implements Network {
  readonly route = 'relay';
  readonly blindSpots: BlindSpot[] = [];
  readonly #post: (packed: Uint8Array) => void;
  readonly #streams = new Map<number, Stream>();
  readonly #trusted = new Set<string>();
  #lastStream = 0;
  #isClosed = false;

  constructor(post: (packed: Uint8Array) => void) {
    this.#post = post;
  }

  slots(): number {
    return Infinity;
  }

  trust(url: string): void {
    if (!this.#trusted.has(originOf(url))) this.#sendMessage({ type: 'trust', url });
    this.#trusted.add(originOf(url));
  }

  async send(
    { method, url, headers, channel, tap, body }: HttpRequest,
    signal: AbortSignal,
  ): Promise<HttpResponse> {
    if (this.#isClosed) throw new Error(COMPANION_GONE);
    const stream = ++this.#lastStream;
    const queue = new PieceQueue();
    const head = await new Promise<Head>((respond, fail) => {
      this.#streams.set(stream, { queue, respond, fail });
      this.#sendMessage(
        {
          type: 'open',
          stream,
          request: { method, url, headers, channel, tap },
          hasBody: body !== undefined,
        },
        toBytes(body),
      );
      signal.addEventListener('abort', () => {
        if (this.#streams.has(stream)) this.#sendMessage({ type: 'abort', stream });
        this.#fail(stream, 'aborted');
      });
    });

    let cost = 0;
    return {
      head,
      write: (bytes) => this.#sendMessage({ type: 'write', stream }, bytes),
      read: async () => {
        const piece = await queue.read();
        if ('bytes' in piece) cost += costOf(piece.bytes);
        if (cost >= WINDOW_BYTES / 4) {
          this.#sendMessage({ type: 'read', stream, cost });
          cost = 0;
        }
        return piece;
      },
    };
  }

  receive(message: StreamMessage, bytes: Uint8Array): void {
    const stream = this.#streams.get(message.stream);
    if (message.type === 'head') stream?.respond(message.head);
    else if (message.type === 'pieces') {
      let end = 0;
      for (const { size, ...about } of message.pieces)
        stream?.queue.push({ ...about, bytes: bytes.subarray(end, (end += size)) });
    } else if (message.type === 'error') this.#fail(message.stream, message.reason);
    else {
      stream?.queue.end(message.ending);
      this.#streams.delete(message.stream);
    }
  }

  close(): void {
    this.#isClosed = true;
    for (const stream of this.#streams.keys()) this.#fail(stream, COMPANION_GONE);
  }

  #fail(id: number, reason: string): void {
    const stream = this.#streams.get(id);
    this.#streams.delete(id);
    stream?.fail(new Error(reason));
    stream?.queue.end(new Error(reason));
  }

  #sendMessage(message: PageMessage, bytes?: Uint8Array): void {
    this.#post(pack(message, bytes));
  }
}

/** The body that a request for one of the relay's own addresses is answered with. */
export async function* piecesAt(url: string, relay: Network, body?: string): AsyncGenerator<Uint8Array> {
  const reading = new AbortController();
  try {
    const response = await relay.send({ method: 'GET', url, headers: [], body }, reading.signal);
    for (let piece = await response.read(); 'bytes' in piece; piece = await response.read())
      yield piece.bytes;
  } finally {
    reading.abort();
  }
}
