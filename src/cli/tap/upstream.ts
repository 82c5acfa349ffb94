import { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { TLSSocket } from 'node:tls';
import type { Passage } from '../../core/capture/records';
import { LIMITS } from '../../core/model/limits';
import type { HttpClient } from '../network/http-client';
import { openGateway } from './gateway';

/** Where the first frame of an HTTP/2 server, SETTINGS on stream 0, differs from any text. */
const isSettingsFrame = (bytes: Buffer): boolean => bytes[0] === 0 && bytes[3] === 4;

type Done = (error?: Error | null) => void;

/**
 * The tap's connection to its server, which can be written to at once. If the server turns out to speak only HTTP/2,
 * what was written goes to a gateway instead.
 */
export class Upstream extends Duplex {
  /** A failure before this is the tap's to explain. After it, the client sees what it would have seen directly. */
  isConnected = false;
  readonly #client: HttpClient;
  readonly #url: URL;
  readonly #closed = new AbortController();
  /** Pending while the way to the server is being opened or changed. */
  #way: Promise<Duplex | undefined>;
  #current: Duplex | undefined;
  #passage: Passage | undefined;
  /** What was written, until the server's first byte shows that it will not be needed again. */
  #unanswered: Buffer[] | undefined = [];
  #unansweredBytes = 0;

  constructor(client: HttpClient, url: URL) {
    super({ allowHalfOpen: true });
    this.#client = client;
    this.#url = url;
    this.#way = this.#open().catch((error: Error) => this.#afterFailedDial(error));
  }

  get passage(): Passage {
    const { dialer } = this.#client;
    const isHttp2 = !(this.#current instanceof Socket) && !dialer.forwarderTo(this.#url);
    const passage = (this.#passage ??= dialer.passageTo(this.#url));
    return isHttp2 ? { ...passage, isHttp2 } : passage;
  }

  reset(): void {
    if (this.#current) resetSocket(this.#current);
    this.destroy();
  }

  override _read(): void {
    this.#current?.resume();
  }

  override _writev(chunks: { chunk: Buffer }[], done: Done): void {
    const bytes = chunks.length === 1 ? chunks[0]!.chunk : Buffer.concat(chunks.map(({ chunk }) => chunk));
    const write = (way: Duplex | undefined): void => {
      this.#unanswered?.push(bytes);
      if ((this.#unansweredBytes += bytes.length) > LIMITS.frameBytes) this.#unanswered = undefined;
      // A write that fails is reported by the socket's own error.
      way?.write(bytes, () => done());
    };
    // Once the server has answered, the way no longer changes.
    if (this.readableDidRead) write(this.#current);
    else void this.#way.then(write);
  }

  override _final(done: Done): void {
    void this.#way.then((way) => way?.end(() => done()));
  }

  override _destroy(error: Error | null, done: Done): void {
    this.#closed.abort();
    this.#current?.destroy();
    done(error);
  }

  async #open(): Promise<Duplex> {
    if (!this.#client.takesHttp1(this.#url) && this.#url.protocol.startsWith('http'))
      return this.#useGateway();
    const socket = await this.#client.dialer.open(this.#url, this.#closed.signal);
    socket.allowHalfOpen = this.isConnected = true;
    return this.#use(socket);
  }

  #useGateway(): Duplex {
    this.#current
      ?.removeAllListeners()
      .on('error', () => {})
      .destroy();
    const gateway = this.#use(openGateway(this.#client, this.#url));
    for (const bytes of this.#unanswered ?? []) gateway.write(bytes);
    this.#unanswered = undefined;
    this.isConnected = true;
    return gateway;
  }

  #use(way: Duplex): Duplex {
    const onData = (bytes: Buffer): void => {
      if (this.#unanswered && isSettingsFrame(bytes))
        return settle('HPE_INVALID_CONSTANT', () => take(bytes));
      if (this.#unanswered) this.#client.noteHttp1Answer(this.#url);
      take(bytes);
    };
    const take = (bytes: Buffer): void => {
      this.#unanswered = undefined;
      if (!this.push(bytes)) way.pause();
    };
    /** Passes on what the server did, unless that shows that it wants HTTP/2. Events keep their order. */
    const settle = (code: string | undefined, passOn: () => void): void => {
      if (!this.#unanswered) return passOn();
      way.pause();
      this.#way = this.#way.then(async (latest) => {
        if (latest !== way) return latest;
        if (await this.#wantsHttp2(code)) return this.#useGateway();
        passOn();
        return way.resume();
      });
    };
    way.on('data', onData);
    way.on('end', () => settle('ECONNRESET', () => this.push(null)));
    way.on('error', (error: NodeJS.ErrnoException) => settle(error.code, () => this.#fail(error)));
    return (this.#current = way);
  }

  async #wantsHttp2(code: string | undefined): Promise<boolean> {
    const mayMove = (): boolean =>
      this.#unanswered !== undefined && !this.writableEnded && this.#url.protocol.startsWith('http');
    return (
      mayMove() && (await this.#client.mayRepeatInHttp2(this.#url, code, this.#closed.signal)) && mayMove()
    );
  }

  async #afterFailedDial(error: NodeJS.ErrnoException): Promise<Duplex | undefined> {
    if (await this.#wantsHttp2(error.code)) return this.#useGateway();
    this.destroy(error);
    return undefined;
  }

  #fail(error: NodeJS.ErrnoException): void {
    // A gateway dials late, and in TLS 1.3 a server refuses a client's certificate only after the handshake.
    const isFromDialling = !(this.#current instanceof Socket) || error.code?.startsWith('ERR_SSL_');
    if (isFromDialling && !this.readableDidRead) this.isConnected = false;
    this.destroy(error);
  }
}

export function resetSocket(socket: Duplex): void {
  if (socket instanceof Upstream) return socket.reset();
  // Node can reset only a plain connection that is open for writing.
  if (socket instanceof Socket && !(socket instanceof TLSSocket) && socket.writable) socket.resetAndDestroy();
  else socket.destroy();
}
