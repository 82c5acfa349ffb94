import type { WebSocket } from 'ws';
import type { Ending, HttpRequest, HttpResponse, Network, Piece } from '../../core/net/ports';
import {
  costOf,
  pack,
  unpack,
  WINDOW_BYTES,
  type CompanionMessage,
  type DoubtfulWrite,
  type FileChange,
  type Hello,
  type PageMessage,
  type TapNews,
} from '../../core/relay/messages';
import { plainReason } from '../errors';
import { PieceBatch } from './piece-batch';

const POLICY_VIOLATION = 1008;
/** A page that is frozen or paused in a debugger must not hold up the others. */
const ANSWER_TIMEOUT_MS = 1000;

interface Stream {
  abort: AbortController;
  /** How many bytes the page has been sent, and has not yet acknowledged. */
  unread: number;
  wake?: () => void;
  response?: HttpResponse;
}

export const streamedResponse = (pieces: AsyncIterator<Uint8Array, void>): HttpResponse => ({
  head: { status: 200, statusText: 'OK', headers: [] },
  read: () => pieces.next().then(({ value }): Piece | Ending => (value ? { bytes: value } : {})),
});

/** The companion's end of one page's relay socket. It sends the page's requests, and aborts them on close. */
export class RelaySession {
  readonly #socket: WebSocket;
  readonly #network: Pick<Network, 'send' | 'trust'>;
  readonly #streams = new Map<number, Stream>();
  /** The page answers in the order in which it was asked. */
  readonly #questions: ((wasWorking: boolean) => void)[] = [];

  /** For a link between two processes, which has no hello, and whose text frames are not the relay's. */
  static onLink(socket: WebSocket, network: Pick<Network, 'send'>): RelaySession {
    return new RelaySession(socket, network, undefined);
  }

  constructor(socket: WebSocket, network: Pick<Network, 'send' | 'trust'>, hello: Hello | undefined) {
    this.#socket = socket;
    this.#network = network;
    socket.on('error', () => socket.terminate());
    socket.on('close', () => this.#streams.forEach(({ abort }) => abort.abort()));
    socket.on('message', (packed: Buffer, isBinary) => {
      if (!isBinary && !hello) return;
      try {
        this.#receive(...unpack<PageMessage>(packed));
      } catch {
        socket.close(POLICY_VIOLATION, 'not a relay message');
      }
    });
    if (hello) this.#send({ type: 'hello', ...hello });
  }

  announceTaps(news: TapNews): void {
    this.#send({ type: 'taps', ...news });
  }

  announce(address: string, change: FileChange): void {
    this.#send({ type: 'changed', address, change });
  }

  /** Whether one of the page's servers was at work when a file was written. */
  wasWorking(write: DoubtfulWrite): Promise<boolean> {
    return new Promise((resolve) => {
      this.#questions.push(resolve);
      this.#send({ type: 'written', write });
      setTimeout(resolve, ANSWER_TIMEOUT_MS, false).unref();
    });
  }

  #receive(message: PageMessage, bytes: Uint8Array): void {
    if (message.type === 'working') return this.#questions.shift()?.(message.wasWorking);
    if (message.type === 'trust') return this.#network.trust?.(message.url);
    if (message.type === 'open') {
      void this.#forward(message.stream, { ...message.request, body: message.hasBody ? bytes : undefined });
      return;
    }
    const stream = this.#streams.get(message.stream);
    if (message.type === 'write') stream?.response?.write?.(bytes);
    else if (message.type === 'abort') stream?.abort.abort();
    else if (message.type === 'read' && stream) {
      stream.unread -= message.cost;
      stream.wake?.();
    }
  }

  async #forward(id: number, request: HttpRequest): Promise<void> {
    const stream: Stream = { abort: new AbortController(), unread: 0 };
    const { signal } = stream.abort;
    signal.addEventListener('abort', () => stream.wake?.());
    this.#streams.set(id, stream);
    const batch = new PieceBatch(id, (packed) => this.#socket.send(packed));
    try {
      const response = (stream.response = await this.#network.send(request, signal));
      this.#send({ type: 'head', stream: id, head: response.head });
      while (!signal.aborted) {
        const piece = await response.read();
        if (!('bytes' in piece)) {
          batch.flush();
          return this.#send({ type: 'end', stream: id, ending: piece });
        }
        batch.add(piece);
        stream.unread += costOf(piece.bytes);
        while (stream.unread >= WINDOW_BYTES && !signal.aborted)
          await new Promise<void>((wake) => (stream.wake = wake));
      }
    } catch (error) {
      batch.flush();
      this.#send({ type: 'error', stream: id, reason: plainReason(error) });
    } finally {
      this.#streams.delete(id);
      stream.abort.abort();
    }
  }

  #send(message: CompanionMessage): void {
    this.#socket.send(pack(message));
  }
}
