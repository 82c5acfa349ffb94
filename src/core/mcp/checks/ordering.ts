/** How much the traffic proves, given where it was seen from. */
import { headerValue } from '../../capture/headers';
import type { Side } from '../../capture/records';
import type { Json } from '../../json/json';
import { hasGaps, RACE_MS } from '../../model/checks/race';
import { isOnChannel, type Exchange, type Message } from '../../model/exchanges/exchange';
import { oneLine } from '../../model/phrases';
import type { Conversations } from './conversations';

export const MAY_BE_MISSING = 'The source may lack the request in question.';

export const otherSide = (side: Side): Side => (side === 'client' ? 'server' : 'client');

/** An id or a token as it was written, so that 7 and "7" differ. */
export const spelled = (json: Json): string => oneLine(json.text, 60);

/** Whether a request that was not seen was not sent. */
export const sawEveryRequest = (conversations: Conversations, exchange: Exchange): boolean =>
  !hasGaps(exchange) && (!exchange.request.isObserved || conversations.of(exchange).isWhole);

/** What keeps a sender's messages in order. */
export const pathOf = ({ exchange }: Message): Exchange =>
  isOnChannel(exchange) ? exchange.carrier! : exchange;

/** Whether one side certainly sent these in this order. A resumed stream may bring old messages at any time. */
export const cameAfter = (earlier: Message, later: Message): boolean =>
  pathOf(earlier) === pathOf(later) ||
  (later.at - earlier.at > RACE_MS &&
    !hasGaps(later.exchange) &&
    headerValue(later.exchange.request.headers, 'last-event-id') === undefined);
