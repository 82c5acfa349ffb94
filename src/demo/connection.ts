export type Handler = (request: Request) => Promise<Response>;

/**
 * With no network in between, nothing would end a call when its signal fires. This makes an abort reject the pending
 * response or break its body, as `fetch` does, and cancel the handler's own stream, as a closed socket does.
 */
export function closableLikeSocket(handler: Handler): Handler {
  return (request) =>
    new Promise((resolve, reject) => {
      request.signal.throwIfAborted();
      request.signal.addEventListener('abort', () => reject(request.signal.reason), { once: true });
      handler(request)
        .then((response) => resolve(endingOnAbort(response, request.signal)))
        .catch(reject);
    });
}

function endingOnAbort(response: Response, signal: AbortSignal): Response {
  // Unbounded, because a pipe that is waiting for a slow reader does not act on its signal.
  const socket = new TransformStream<Uint8Array, Uint8Array>({}, {}, { highWaterMark: Infinity });
  return new Response(response.body?.pipeThrough(socket, { signal }), response);
}
