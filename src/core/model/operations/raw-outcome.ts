/** Raw bytes that are no single call, such as a notification, a batch or broken JSON. No protocol's reader follows these. */
import { errorText } from '../../framing/json-rpc';
import {
  isOnChannel,
  isRaw,
  isSuccess,
  statusLine,
  type Exchange,
  type Message,
} from '../exchanges/exchange';
import { whyUnanswered } from '../exchanges/unanswered';
import { textParts } from './content';
import type { Operation } from './operation';

export const LET_GO = 'You stopped waiting. The work may have gone on.';

const unreadOperation = (exchange: Exchange): Operation | undefined =>
  isRaw(exchange) && exchange.call?.method !== exchange.operation!.method ? exchange.operation : undefined;

/** The user's cancel closed it, and sent the server nothing. */
function wasLetGo(exchange: Exchange): boolean {
  const cancel = isRaw(exchange) ? exchange.operation!.lastCancel : undefined;
  return cancel?.sentRows.length === 0 && exchange.close?.action === cancel.id;
}

export function noteRawStart(exchange: Exchange): void {
  unreadOperation(exchange)?.enter('working', exchange.request.at);
}

export function noteRawReply({ envelope, exchange, call, at }: Message): void {
  const operation = unreadOperation(call?.exchange ?? exchange);
  if (envelope.type === 'error') operation?.giveUp('failed', errorText(envelope.error), at);
  if (envelope.type !== 'result' || operation?.state !== 'working') return;
  operation.closingParts = [{ type: 'data', json: envelope.result.text }];
  operation.enter('completed', at);
}

export function noteRawEnd(exchange: Exchange, at: number): void {
  const { call, close, bodyStart } = exchange;
  if (call && wasLetGo(exchange)) exchange.operation!.giveUp('unknown', LET_GO, at);
  const operation = unreadOperation(exchange);
  if (operation?.state !== 'working') return;
  if (!call && close?.action !== undefined) return operation.enter('canceled', at);
  if (call || !(isOnChannel(exchange) || isSuccess(exchange))) {
    const { state, reason } = whyUnanswered(exchange);
    return operation.giveUp(state, reason, at);
  }
  const outcome = isOnChannel(exchange)
    ? 'Written. Any answer is a row.'
    : `HTTP ${statusLine(exchange)}\n${bodyStart}`;
  operation.closingParts = textParts(outcome.trim());
  operation.enter('completed', at);
}
