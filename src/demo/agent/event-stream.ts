import { formatSSEErrorEvent, formatSSEEvent } from '@a2a-js/sdk';

/** The first keep-alive comment comes soon enough to be seen in a short demo; later ones are rare enough to ignore. */
const FIRST_KEEP_ALIVE_MS = 1000;
const NEXT_KEEP_ALIVE_MS = 15_000;

/** Answers with server-sent events. Rejects if the first one fails, while a plain error reply is still possible. */
export async function streamEvents(
  events: AsyncGenerator<unknown>,
  describeFailure: (error: unknown) => object,
): Promise<Response> {
  const first = await events.next();
  const stream = new KeptAliveStream();

  // Reads on after the client has left: the SDK stores a task's events only as they are read,
  // and dropping a stream must not stop its task.
  async function relay(): Promise<void> {
    try {
      for (let next = first; !next.done; next = await events.next()) stream.write(formatSSEEvent(next.value));
    } catch (error) {
      stream.write(formatSSEErrorEvent(describeFailure(error)));
    }
    stream.end();
  }

  void relay();
  return new Response(stream.body, {
    headers: { 'Content-Type': 'text/event-stream', 'Cache-Control': 'no-cache' },
  });
}

/** Fills silences with comments, and discards what is written once its reader has gone. */
class KeptAliveStream {
  readonly #encoder = new TextEncoder();
  #controller: ReadableStreamDefaultController<Uint8Array> | undefined;
  #keepAlive: ReturnType<typeof setTimeout> | undefined;
  readonly body = new ReadableStream<Uint8Array>({
    start: (controller) => void (this.#controller = controller),
    cancel: () => this.#detach(),
  });

  write(text: string, quietMs = FIRST_KEEP_ALIVE_MS): void {
    if (!this.#controller) return;
    this.#controller.enqueue(this.#encoder.encode(text));
    clearTimeout(this.#keepAlive);
    this.#keepAlive = setTimeout(() => this.write(': keep-alive\n\n', NEXT_KEEP_ALIVE_MS), quietMs);
  }

  end(): void {
    this.#controller?.close();
    this.#detach();
  }

  #detach(): void {
    clearTimeout(this.#keepAlive);
    this.#controller = undefined;
  }
}
