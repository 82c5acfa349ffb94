import type { CloseRecord, Observation } from '../../core/capture/records';
import { encodeUtf8 } from '../../core/framing/bytes';
import type { Frame } from '../../core/framing/frame';
import { createFramer, reframe } from '../../core/framing/framers';
import { jsonResponse } from '../../core/intercept/answers';
import type { InterceptedExchange } from '../../core/intercept/exchange';
import type { TapInterceptor } from '../../core/intercept/interceptor';
import { observationsOf } from '../../core/intercept/observations';
import type { OwnResponse, Verdict, Wire } from '../../core/intercept/wire';
import type { Fetch } from '../../core/net/ports/fetch-sender';

export interface Passage {
  /** The exchange's number in the tap's observations. */
  exchange: number;
  /** Resolves once the capture has it. */
  record: (observation: Observation, bytes?: Uint8Array) => Promise<void>;
  interceptor: TapInterceptor;
  upstream: Fetch;
}

/** Passes one request on as a tap does: the rules may act on each message, and the client's side is recorded. */
export async function tappedFetch(request: Request, passage: Passage): Promise<Response> {
  const body = new Uint8Array(await request.arrayBuffer());
  request.signal.throwIfAborted();
  return new Promise((resolve, reject) => new TappedFetch(request, body, passage, { resolve, reject }));
}

interface Client {
  resolve(response: Response): void;
  reject(error: unknown): void;
}

const eventOf = (text: string, event: string | undefined): string =>
  `${event ? `event: ${event}\n` : ''}data: ${text.replaceAll(/\r\n?|\n/g, '\ndata: ')}\n\n`;

/** Bytes go on only once they are recorded. The page's own rows have no queue, so an effect could precede its cause. */
class TappedFetch {
  readonly #request: Request;
  readonly #passage: Passage;
  readonly #client: Client;
  readonly #rules: InterceptedExchange;
  readonly #hangUp = new AbortController();
  #body: ReadableStreamDefaultController<Uint8Array> | undefined;

  constructor(request: Request, body: Uint8Array<ArrayBuffer>, passage: Passage, client: Client) {
    [this.#request, this.#passage, this.#client] = [request, passage, client];
    const { exchange, record, interceptor } = passage;
    const head = { method: request.method, url: request.url, headers: [...request.headers] };
    const recorded = record({ type: 'request', connection: '', exchange, cause: {}, ...head }, body);
    this.#rules = interceptor.open(this.#wire(head));
    request.signal.addEventListener('abort', () => this.#end({ by: 'client' }, request.signal.reason));
    recorded
      .then(() => this.#pass(body))
      .catch((error: unknown) => this.#end({ by: 'network', reason: String(error) }, error));
  }

  get #isOver(): boolean {
    return this.#hangUp.signal.aborted;
  }

  #wire(request: Wire['request']): Wire {
    const { exchange, record, upstream } = this.#passage;
    return {
      id: exchange,
      request,
      report(intervention) {
        for (const { observation, bytes } of observationsOf(exchange, intervention))
          void record(observation, bytes);
      },
      note: (title, text) => void record({ type: 'note', connection: '', cause: {}, title, text }),
      send: (dir, text, intervention, url = request.url, changes) => {
        if (dir === 'in') return this.#write(encodeUtf8(eventOf(text, undefined)), intervention);
        upstream(new Request(url, { method: 'POST', headers: this.#headersWith(changes), body: text }))
          .then((response) => response.arrayBuffer())
          .catch(() => {});
      },
      finish: (text, intervention) => {
        if (!this.#body) return this.#answer(jsonResponse(200, text), intervention);
        this.#write(encodeUtf8(eventOf(text, undefined)), intervention);
        this.#end({ by: 'server', intervention });
      },
      cut: (intervention) =>
        this.#end({ by: 'network', reason: 'cut by a rule', intervention }, new TypeError('Failed to fetch')),
    };
  }

  async #pass(sent: Uint8Array<ArrayBuffer>): Promise<void> {
    if (this.#isOver) return;
    const verdict = await this.#rules.offer('out', reframe('body', sent));
    if (verdict?.response) return this.#answer(verdict.response, verdict.intervention);
    // The client of a dropped request waits until it gives up.
    if (this.#isOver || verdict?.texts.length === 0) return;

    const { url, method } = this.#request;
    const headers = this.#headersWith(verdict?.headers);
    const body = sent.length > 0 ? (verdict?.texts[0] ?? sent) : undefined;
    const { signal } = this.#hangUp;
    const response = await this.#passage.upstream(new Request(url, { method, headers, body, signal }));
    this.#rules.respond(response.status);
    const isStream = response.headers.get('content-type')?.startsWith('text/event-stream');
    await (isStream ? this.#passEvents(response) : this.#passBody(response));
  }

  #headersWith(changes: Verdict['headers']): Headers {
    const headers = new Headers(this.#request.headers);
    for (const [name, value] of changes ?? [])
      if (value === undefined) headers.delete(name);
      else headers.set(name, value);
    return headers;
  }

  async #passBody(response: Response): Promise<void> {
    const bytes = new Uint8Array(await response.arrayBuffer());
    const frame = reframe('body', bytes);
    const verdict = await this.#rules.offer('in', frame);
    if (verdict?.response) return this.#answer(verdict.response, verdict.intervention);
    const [text] = verdict?.texts ?? [frame.text];
    if (text === undefined) return;
    this.#respond(response.status, response.headers);
    if (text === frame.text) this.#write(bytes);
    else this.#write(encodeUtf8(text), verdict?.intervention);
    this.#end({ by: 'server' });
  }

  async #passEvents(response: Response): Promise<void> {
    this.#respond(response.status, response.headers);
    // A stream answers one call, so its events wait for each other.
    let passed = Promise.resolve();
    const pass = (frame: Frame): void => {
      const offered = frame.type === 'event' ? this.#rules.offer('in', frame) : undefined;
      passed = passed.then(async () => {
        const { text = '', sse, type } = frame;
        const verdict = await offered;
        if (type === 'comment') return this.#write(encodeUtf8(`${text.trim()}\n\n`));
        for (const [index, own] of (verdict?.texts ?? [text]).entries()) {
          const intervention = index === 0 && own === text ? undefined : verdict?.intervention;
          this.#write(encodeUtf8(eventOf(own, verdict?.event ?? sse?.event)), intervention);
        }
      });
    };
    const framer = createFramer('sse', { frame: pass, extendLast() {} });
    const reader = response.body!.getReader();
    for (let next = await reader.read(); !next.done; next = await reader.read()) framer.push(next.value);
    await passed;
    this.#end({ by: 'server' });
  }

  #answer({ status, headers, body }: OwnResponse, intervention: string): void {
    this.#respond(status, new Headers(headers), intervention);
    this.#write(encodeUtf8(body), intervention);
    this.#end({ by: 'server', intervention });
  }

  #respond(status: number, headers: Headers, intervention?: string): void {
    if (this.#isOver) return;
    const { exchange, record } = this.#passage;
    void record({ type: 'response', exchange, status, statusText: '', headers: [...headers], intervention });
    const body = new ReadableStream<Uint8Array>({
      start: (controller) => void (this.#body = controller),
      cancel: () => {
        this.#body = undefined;
        this.#end({ by: 'client' });
      },
    });
    this.#client.resolve(new Response([204, 205, 304].includes(status) ? null : body, { status, headers }));
  }

  #write(bytes: Uint8Array, intervention?: string): void {
    if (this.#isOver || !this.#body || bytes.length === 0) return;
    const { exchange, record } = this.#passage;
    void record({ type: 'chunk', exchange, intervention }, bytes).then(() => this.#body?.enqueue(bytes));
  }

  #end(close: Omit<CloseRecord, 'type' | 'exchange'>, error?: unknown): void {
    if (this.#isOver) return;
    this.#hangUp.abort();
    if (close.by === 'client') this.#rules.leave();
    this.#rules.close();
    const { exchange, record } = this.#passage;
    void record({ type: 'close', exchange, ...close }).then(() => {
      if (error === undefined) return this.#body?.close();
      this.#body?.error(error);
      this.#client.reject(error);
    });
  }
}
