import { EventSourceParserStream } from 'eventsource-parser/stream';
import { DEMO_ADDRESSES } from '../../../src/demo/addresses';
import type { Clock } from '../../../src/demo/clock';
import { createDemo } from '../../../src/demo';

// oxlint-disable-next-line typescript/no-explicit-any -- tests reach into any message, and assert its shape
export type Json = any;

/** A fresh demo on a manual clock, with just enough of a client to call it. */
export class DemoClient {
  readonly clock = new ManualClock();
  readonly fetch = createDemo(DEMO_ADDRESSES, { clock: this.clock });

  mcp(method: string, params: Json = {}, signal?: AbortSignal): Promise<Response> {
    const name = params.name ?? params.uri;
    const headers = {
      'Mcp-Protocol-Version': '2026-07-28',
      'Mcp-Method': method,
      ...(name && { 'Mcp-Name': name }),
    };
    const _meta = {
      'io.modelcontextprotocol/protocolVersion': '2026-07-28',
      'io.modelcontextprotocol/clientCapabilities': { elicitation: { form: {} } },
      ...params._meta,
    };
    return this.#post(DEMO_ADDRESSES.mcp, headers, { method, params: { ...params, _meta } }, signal);
  }

  a2a(method: string, params: object, signal?: AbortSignal): Promise<Response> {
    return this.#post(`${DEMO_ADDRESSES.agent}/a2a`, { 'A2A-Version': '1.0' }, { method, params }, signal);
  }

  #post(url: string, headers: object, call: object, signal: AbortSignal | undefined): Promise<Response> {
    return this.fetch(
      new Request(url, {
        method: 'POST',
        headers: {
          'Content-Type': 'application/json',
          Accept: 'application/json, text/event-stream',
          ...headers,
        },
        body: JSON.stringify({ jsonrpc: '2.0', id: 1, ...call }),
        signal,
      }),
    );
  }
}

export function userMessage(text: string, taskId?: string): object {
  return { messageId: crypto.randomUUID(), role: 'ROLE_USER', taskId, parts: [{ text }] };
}

export async function resultOf(response: Promise<Response>): Promise<Json> {
  return (await (await response).json()).result;
}

/** Every message of an event stream, once it has ended. */
export async function messagesOf({ body }: Response): Promise<Json[]> {
  const messages: Json[] = [];
  const events = body?.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream());
  for await (const { data } of events ?? []) messages.push(JSON.parse(data));
  return messages;
}

/** Time that passes only when a test says so. */
export class ManualClock implements Clock {
  time = Date.parse('2027-01-10T09:00:00Z');
  readonly #waiting = new Set<() => void>();
  #waitsToPass = 0;

  /** How many pieces of work are in the middle of a wait. */
  get waiting(): number {
    return this.#waiting.size;
  }

  now(): number {
    return this.time;
  }

  async wait(ms: number, signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    // A real wait always yields to the event loop.
    if (this.#waitsToPass-- > 0) await new Promise((resolve) => setTimeout(resolve));
    else await this.#hold(signal);
    signal.throwIfAborted();
    this.time += ms;
  }

  /** Ends the current waits, and lets that many later ones pass too. */
  release(laterWaits = Infinity): void {
    this.#waitsToPass = laterWaits;
    for (const resume of this.#waiting) resume();
  }

  #hold(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const resume = (): void => {
        this.#waiting.delete(resume);
        signal.removeEventListener('abort', resume);
        resolve();
      };
      this.#waiting.add(resume);
      signal.addEventListener('abort', resume);
    });
  }
}
