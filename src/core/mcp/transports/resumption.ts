/** https://modelcontextprotocol.io/specification/2025-11-25/basic/transports#resumability-and-redelivery */
import type { Cause, Header } from '../../capture/records';
import { isStream, type Exchange } from '../../model/exchanges/exchange';
import { isFinal } from '../../model/operations/states';
import { duration, oneLine } from '../../model/phrases';
import type { Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import type { Priority } from '../../net/transport/slots';
import type { FollowUp } from '../../net/transport/transfer';

export const DEFAULT_RETRY_MS = 1000;
const MIN_RETRY_MS = 10;
/** In a row, with no new event between them. */
export const MAX_TRIES = 3;
/** A stream that lasted this long worked, even if it had nothing to say. */
export const STABLE_MS = 10_000;

interface Endpoint {
  live: LiveConnection;
  http(method: string, headers: Header[]): Prepared;
}

/** Picks up a stream that ended too soon by a GET, which asks for nothing to be done again. */
export function resumption(
  endpoint: Endpoint,
  cause: Cause,
  priority: Priority,
): (exchange: Exchange) => FollowUp | undefined {
  let lastId: string | undefined;
  let retry = DEFAULT_RETRY_MS;
  let tries = 0;
  let hasStreamed = false;

  return function continuation(exchange) {
    const { call, operation, response, sse, eventCount } = exchange;
    const hasNews = sse.lastId === undefined ? eventCount > 0 : sse.lastId !== lastId;
    // A call comes to an end. Listening does not, so events alone must not keep a quick loop going.
    const isProgress = hasNews && (call !== undefined || (sse.retry ?? retry) >= DEFAULT_RETRY_MS);
    const hasLasted = isStream(exchange) && endpoint.live.recorder.now() - response!.at > STABLE_MS;
    if (isProgress || hasLasted) tries = 0;
    lastId = sse.lastId ?? lastId;
    retry = Math.max(sse.retry ?? retry, MIN_RETRY_MS);
    hasStreamed ||= isStream(exchange);

    // A frame that was too large would only come again.
    if (exchange.isPartlyRead) return undefined;
    const isWanted = call
      ? !call.answered && !!lastId && !(operation && isFinal(operation.state))
      : priority === 'listening';
    if (!isWanted || !hasStreamed || refusesStream(exchange) || tries++ >= MAX_TRIES) return undefined;
    const headers: Header[] = [['Accept', 'text/event-stream']];
    if (lastId && /^[\x20-\x7e]+$/.test(lastId)) headers.push(['Last-Event-ID', lastId]);
    return {
      request: {
        ...endpoint.http('GET', headers),
        purpose: 'resume the stream',
        cause,
        priority,
        continuation,
      },
      title: 'resuming the stream',
      text: `In ${duration(retry)}${lastId ? `, after event ${oneLine(lastId)}` : ''}. Try ${tries} of ${MAX_TRIES}.`,
      delay: retry,
    };
  };
}

/** An answer that is neither a stream nor a passing failure, so that asking again would not help. */
export const refusesStream = (exchange: Exchange): boolean =>
  exchange.response !== undefined && !isStream(exchange) && exchange.response.status < 500;
