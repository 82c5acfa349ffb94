/** A raw send is over with its first answer, whatever that says. */
import { errorText } from '../framing/json-rpc';
import { textParts } from './content';
import { isOnChannel, isSuccess, statusLine, type Exchange, type Message } from './exchange';
import { whyUnanswered } from './unanswered';

export function noteRawReply({ envelope, exchange, call, at }: Message): void {
  const operation = (call?.exchange ?? exchange).rawOperation;
  if (envelope.type === 'error') operation?.giveUp('failed', errorText(envelope.error), at);
  if (envelope.type !== 'result' || operation?.state !== 'working') return;
  operation.closingParts = [{ type: 'data', json: envelope.result.text }];
  operation.enter('completed', at);
}

export function noteRawEnd(exchange: Exchange, at: number): void {
  const { rawOperation: operation, call, bodyStart } = exchange;
  if (operation?.state !== 'working') return;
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
