/** Follows an action's requests to see whether they arrived. That works the same way in every protocol. */
import { errorText } from '../../framing/json-rpc';
import { isOnChannel, isSuccess, type Exchange, type Message } from '../exchanges/exchange';
import { whyUnanswered } from '../exchanges/unanswered';
import { linkReply, settle, type Action } from './action';

/** Of several requests, such as a cancel and a new call, the last one decides. */
const decides = ({ action, firstRow }: Exchange): boolean =>
  action?.outcome === 'requested' && action.sentRows.at(-1) === firstRow;

function arrived(action: Action, exchange: Exchange, row: number, detail = ''): void {
  // That a cancel arrived says nothing of whether the work stopped, or was started again.
  const isSignal =
    action.kind === 'cancel' || (action.decidedBy && action.decidedBy !== exchange.call?.method);
  if (isSignal) return row === exchange.firstRow ? undefined : linkReply(action, row);
  settle(action, 'delivered', detail, row);
  // Answers to one round of questions travel together, with the last of them.
  for (const queued of exchange.operation?.actions ?? []) {
    if (queued.kind === 'cancel' || queued.outcome !== 'requested' || queued.sentRows.length > 0) continue;
    queued.sentRows.push(exchange.firstRow);
    settle(queued, 'delivered', '', row);
  }
}

export function noteReply({ exchange: arrivedOn, call, envelope, row }: Message): void {
  const exchange = arrivedOn.isCarrier && call ? call.exchange : arrivedOn;
  const { action } = exchange;
  if (envelope.type === 'error' && !exchange.call && !exchange.isCarrier)
    exchange.refusal = errorText(envelope.error);
  if (!action) return;
  if (!decides(exchange)) {
    if (exchange.eventCount === 1 || exchange.replyRow === row) linkReply(action, row);
  } else if (envelope.type === 'error') settle(action, 'refused', errorText(envelope.error), row);
  else arrived(action, exchange, row);
}

/** Why a request that has ended was not accepted. Undefined if it was. */
export function whyUndelivered(exchange: Exchange): string | undefined {
  if (exchange.refusal !== undefined) return exchange.refusal;
  const wasTaken = isSuccess(exchange) || (isOnChannel(exchange) && !exchange.call);
  return wasTaken ? undefined : whyUnanswered(exchange).reason;
}

export function noteEnd(exchange: Exchange): void {
  const { action, response, close, lastRow } = exchange;
  if (!action || !decides(exchange)) return;
  // If we closed the request, the action has failed only if its own timeout was the cause.
  if (close?.by === 'client' && close.action !== action.id) return;
  // Its answer may be in what was not read.
  if (!response && exchange.carrier?.isPartlyRead) return;
  const why = whyUndelivered(exchange);
  if (why !== undefined) settle(action, response?.status ? 'refused' : 'failed', why, lastRow);
  else
    arrived(
      action,
      exchange,
      lastRow,
      isOnChannel(exchange) ? 'Sent. This transport does not acknowledge it.' : '',
    );
}
