/** What both protocols' endpoints need to put replies on the wire. */
import type { ForeignRequest } from '../a2a/bindings/binding';
import { encodeUtf8 } from '../framing/bytes';
import { notificationText, responseText } from '../framing/json-rpc';
import { compact } from '../json/text';
import type { LiveCall, Outlet, Reply } from './protocol';

/** A socket, or a process's stdio, as the mock sees it. */
export interface MockChannel {
  receive(text: string): void;
  /** Resolves once no call is left that could still be answered. */
  drained(): Promise<void>;
  close(): void;
}

export interface Endpoint {
  /** Where a client is pointed. */
  path: string;
  /** Every path that it answers at. */
  paths: string[];
  /** Whether it also answers below those. */
  hasRoutes: boolean;
  subprotocol: string;
  /** Such as `MCP 2025-11-25`. */
  speaks: string;
  fetch(request: Request): Promise<Response>;
  /** Bodies are ProtoJSON both ways, and an error is a google.rpc.Status. The URL must be of one of A2A's methods. */
  callGrpc?(request: ForeignRequest, outlet: Outlet): LiveCall;
  /** `origin` is the mock's own, over HTTP. */
  openChannel(send: (text: string) => void, origin: string): MockChannel;
}

export const trimmedPath = (path: string): string => path.replace(/\/$/, '');

/** On one line, as stdio and SSE need it. `id` is JSON text. */
export function messageText({ type, method, body }: Reply, id: string): string {
  if (type === 'result' || type === 'error') return responseText(id, type, compact(body));
  const text = notificationText(method!, compact(body) || undefined);
  return type === 'request' ? `{"id":${id},${text.slice(1)}` : text;
}

const STATUS_TEXTS: Record<number, string> = {
  200: 'OK',
  202: 'Accepted',
  204: 'No Content',
  400: 'Bad Request',
  404: 'Not Found',
  405: 'Method Not Allowed',
  409: 'Conflict',
  500: 'Internal Server Error',
};

export const respond = (
  status: number,
  body: BodyInit | null = null,
  headers: Record<string, string> = {},
): Response => new Response(body, { status, statusText: STATUS_TEXTS[status], headers });

export const jsonResponse = (status: number, text: string, headers: Record<string, string> = {}): Response =>
  respond(status, text, { 'Content-Type': 'application/json', ...headers });

/** The response to one HTTP request. It becomes an event stream with its first event, unless it was given whole before. */
export class PendingResponse {
  readonly response: Promise<Response>;
  #give!: (response: Response) => void;
  #stream: ReadableStreamDefaultController<Uint8Array> | undefined;
  #isOver = false;
  readonly #onLeave: () => void;

  /** `onLeave` is called if the client goes away before the end. */
  constructor(
    { signal }: Request,
    readonly headers: Record<string, string>,
    onLeave: () => void,
  ) {
    this.response = new Promise((resolve) => (this.#give = resolve));
    this.#onLeave = onLeave;
    signal.addEventListener('abort', () => this.#leave());
  }

  get isStreaming(): boolean {
    return this.#stream !== undefined;
  }

  whole(response: Response): void {
    this.#isOver = true;
    this.#give(response);
  }

  event(data: string, name?: string): void {
    this.#write(`${name ? `event: ${name}\n` : ''}data: ${data}\n\n`);
  }

  /** Node sends no head until there is something to follow it. */
  open(): void {
    this.#write(': open\n\n');
  }

  end(): void {
    if (this.#isOver) return;
    this.#started().close();
    this.#isOver = true;
  }

  #write(text: string): void {
    if (!this.#isOver) this.#started().enqueue(encodeUtf8(text));
  }

  #started(): ReadableStreamDefaultController<Uint8Array> {
    if (this.#stream) return this.#stream;
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => void (this.#stream = controller),
      cancel: () => this.#leave(true),
    });
    this.#give(
      respond(200, body, {
        'Content-Type': 'text/event-stream',
        'Cache-Control': 'no-cache',
        ...this.headers,
      }),
    );
    return this.#stream!;
  }

  #leave(isCanceled = false): void {
    if (this.#isOver) return;
    if (!isCanceled) this.end();
    this.#isOver = true;
    this.#onLeave();
  }
}
