// W3C Trace Context, as a traced service passes it on: the same trace, and a span of its own for each call.
import type { Handler } from '../connection';

const TRACEPARENT = /^00-([\da-f]{32})-[\da-f]{16}-[\da-f]{2}$/;

const randomHex = (digits: number): string => crypto.randomUUID().replaceAll('-', '').slice(-digits);

/** A new span in the trace of this `traceparent`, or in a new trace if there is none. */
export const spanUnder = (traceparent: string | null | undefined): string =>
  `00-${TRACEPARENT.exec(traceparent ?? '')?.[1] ?? randomHex(32)}-${randomHex(16)}-01`;

/** Gives each request a span, which the handler finds as its `traceparent`, and the client as `traceresponse`. */
export const traced =
  (handler: Handler): Handler =>
  async (request) => {
    const span = spanUnder(request.headers.get('traceparent'));
    const headers = new Headers(request.headers);
    headers.set('traceparent', span);
    const response = await handler(new Request(request, { headers }));
    response.headers.set('traceresponse', span);
    return response;
  };
