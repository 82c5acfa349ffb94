/** Recognises refusals which show that a card promised what its agent does not speak. */
import { errorText, METHOD_NOT_FOUND } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { statusLine, type Exchange, type Message } from '../../model/exchanges/exchange';
import { oneLine } from '../../model/phrases';
import { A2A_ERRORS, type Reason } from '../errors';
import { isStreaming } from '../methods';

interface Drift {
  of: 'version' | 'streaming';
  /** What was observed, in words. */
  refusal: string;
}

/** HTTP+JSON puts the status in `code`, and names the error in its details. */
const isError = (error: Json, reason: Reason): boolean =>
  error.get('code').number === A2A_ERRORS[reason].code ||
  error.get('details').items.some((detail) => detail.get('reason').string === reason);

/** For the exchange of a message that starts a task. */
export function driftIn(exchange: Exchange, reply: Message | undefined): Drift | undefined {
  const error = reply?.envelope.type === 'error' ? reply.envelope.error : undefined;
  const method = exchange.call?.method ?? '';
  const refusal = `${method} got ${error ? oneLine(errorText(error)) : `HTTP ${statusLine(exchange)}`}`;
  if (error && isStreaming(method) && isError(error, 'UNSUPPORTED_OPERATION'))
    return { of: 'streaming', refusal };
  const isRefused =
    error && (error.get('code').number === METHOD_NOT_FOUND || isError(error, 'VERSION_NOT_SUPPORTED'));
  return isRefused || isUnrouted(exchange) ? { of: 'version', refusal } : undefined;
}

/** A REST server has no such route, rather than no such task. */
export const isUnrouted = ({ request, response, bodyStart }: Exchange): boolean =>
  request.restMethod !== undefined &&
  (response?.status === 404 || response?.status === 405) &&
  !/TASK_NOT_FOUND|-32001/.test(bodyStart);
