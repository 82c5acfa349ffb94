import { headerValue } from '../../capture/headers';
import { isOnChannel, type Exchange } from '../exchanges/exchange';

export interface TraceContext {
  traceId: string;
  parentSpanId: string;
  traceState: string | undefined;
  flags: number;
}

/** https://www.w3.org/TR/trace-context/#traceparent-header. Only a later version may have more fields. */
const TRACEPARENT =
  /^(?!ff)(?!00.{54})[\da-f]{2}-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(?:-|$)/;

const fieldsOf = (value: string | undefined): string[] => TRACEPARENT.exec(value?.trim() ?? '') ?? [];

/** Finds a request's `traceparent`. The message wins over the headers, which may be those of a shared socket. */
export function traceContextOf(exchange: Exchange): TraceContext | undefined {
  const params = exchange.call?.params;
  const { headers } = (isOnChannel(exchange) ? exchange.carrier! : exchange).request;
  const bags = params
    ? [params.get('_meta'), params.get('metadata'), params.get('message').get('metadata')]
    : [];
  const places = [
    ...bags.map((bag) => (name: string) => bag.get(name).string),
    (name: string) => headerValue(headers, name),
  ];
  for (const read of places) {
    const [, traceId, parentSpanId, flags] = fieldsOf(read('traceparent'));
    if (traceId && parentSpanId) {
      return { traceId, parentSpanId, traceState: read('tracestate'), flags: parseInt(flags!, 16) };
    }
  }
  return undefined;
}

/** A server that starts a trace of its own can say which in `traceresponse`, as OpenTelemetry's propagator does. */
export const answeredTraceOf = ({ response }: Exchange): string | undefined =>
  fieldsOf(headerValue(response?.headers, 'traceresponse'))[1];
