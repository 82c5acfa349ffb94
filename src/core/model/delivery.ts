/** Follows an action's requests to see whether they arrived. This much is the same in every protocol. */
import { errorText } from '../framing/json-rpc';
import { linkReply, settle, type Action } from './action';
import { isHttpError, whyUnanswered, type Exchange, type Message } from './exchange';

/** Of several requests, such as a cancel and a new call, the last one decides. */
const decides = ({ action, firstRow }: Exchange): boolean =>
  action?.outcome === 'requested' && action.sentRows.at(-1) === firstRow;

function arrived(action: Action, exchange: Exchange, row: number): void {
  // That a cancel arrived says nothing of whether the work stopped.
  if (action.kind === 'cancel') return linkReply(action, row);
  settle(action, 'delivered', '', row);
  // Answers to one round of questions travel together, with the last of them.
  for (const held of exchange.operation?.actions ?? []) {
    if (held.kind === 'cancel' || held.outcome !== 'requested' || held.sentRows.length > 0) continue;
    held.sentRows.push(exchange.firstRow);
    settle(held, 'delivered', '', row);
  }
}

export function noteReply({ exchange, envelope, row }: Message): void {
  const { action } = exchange;
  if (!action) return;
  if (!decides(exchange)) {
    if (exchange.eventCount === 1) linkReply(action, row);
  } else if (envelope.type === 'error') settle(action, 'refused', errorText(envelope.error), row);
  else arrived(action, exchange, row);
}

export function noteEnd(exchange: Exchange): void {
  const { action, response, close, lastRow } = exchange;
  if (!action || !decides(exchange) || close?.by === 'client') return;
  if (isHttpError(exchange)) settle(action, 'refused', whyUnanswered(exchange).reason, lastRow);
  else if (!response) settle(action, 'failed', whyUnanswered(exchange).reason, lastRow);
  else arrived(action, exchange, lastRow);
}
