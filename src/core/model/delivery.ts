/** Follows an action's requests to see whether they arrived. This much is the same in every protocol. */
import { errorText } from '../framing/json-rpc';
import { linkReply, settle, type Action } from './action';
import { isHttpError, isOnChannel, type Exchange, type Message } from './exchange';
import { whyUnanswered } from './unanswered';

/** Of several requests, such as a cancel and a new call, the last one decides. */
const decides = ({ action, firstRow }: Exchange): boolean =>
  action?.outcome === 'requested' && action.sentRows.at(-1) === firstRow;

function arrived(action: Action, exchange: Exchange, row: number, detail = ''): void {
  // That a cancel arrived says nothing of whether the work stopped.
  if (action.kind === 'cancel') return row === exchange.firstRow ? undefined : linkReply(action, row);
  settle(action, 'delivered', detail, row);
  // Answers to one round of questions travel together, with the last of them.
  for (const held of exchange.operation?.actions ?? []) {
    if (held.kind === 'cancel' || held.outcome !== 'requested' || held.sentRows.length > 0) continue;
    held.sentRows.push(exchange.firstRow);
    settle(held, 'delivered', '', row);
  }
}

export function noteReply({ exchange: bearer, call, envelope, row }: Message): void {
  const exchange = bearer.isCarrier && call ? call.exchange : bearer;
  const { action } = exchange;
  if (!action) return;
  if (!decides(exchange)) {
    if (exchange.eventCount === 1 || exchange.replyRow === row) linkReply(action, row);
  } else if (envelope.type === 'error') settle(action, 'refused', errorText(envelope.error), row);
  else arrived(action, exchange, row);
}

export function noteEnd(exchange: Exchange): void {
  const { action, response, close, lastRow, call } = exchange;
  if (!action || !decides(exchange) || close?.by === 'client') return;
  // Its answer may be in what was not read.
  if (!response && exchange.carrier?.isPartlyRead) return;
  // On a channel, a steer's cancel is written before its new call, which is what decides.
  if (isOnChannel(exchange) && !call) {
    if (action.kind !== 'steer') arrived(action, exchange, lastRow, 'Written; nothing acknowledges it.');
  } else if (isHttpError(exchange)) settle(action, 'refused', whyUnanswered(exchange).reason, lastRow);
  else if (!response) settle(action, 'failed', whyUnanswered(exchange).reason, lastRow);
  else arrived(action, exchange, lastRow);
}
