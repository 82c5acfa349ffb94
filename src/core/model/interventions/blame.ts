import type { Path } from '../../json/path';
import type { Place, Rule } from '../checks/rule';
import type { Message } from '../exchanges/exchange';
import type { Protocols } from '../protocol';
import type { RowIndex } from '../rows/row-index';
import { REACH } from './intervention';
import type { Interventions } from './interventions';

/** Whose doing a broken rule is: the peer's, the tap's own, or possibly a consequence of what the tap did. */
export type Blame = 'peer' | 'tap' | 'unclear';

interface Evidence {
  rows: RowIndex;
  interventions: Interventions;
  protocols: Protocols;
}

export function blameOf(
  { rows, interventions, protocols }: Evidence,
  rule: Rule,
  place: Place,
  path: Path = [],
): Blame {
  const { exchange, row, from } = place;
  const { protocol, isObserved } = exchange.request;
  if (!isObserved) return 'peer';
  // A message is checked just before it gets its row.
  const message = place as Partial<Message>;
  const rowClass = row < rows.length ? rows.classOf(row) : undefined;
  const isOurs = message.isInjected ?? rowClass?.isInjected;
  const side = rule.side === 'sender' ? from : rule.side;
  if (isOurs || (side === 'server' && exchange.response?.intervention !== undefined)) return 'tap';

  const { message: alone = '', call: inOrder = '', echo } = protocol ? protocols[protocol].grounds : {};
  const isEcho = side === 'server' && echo !== undefined && path.includes(echo);
  if (isEcho && interventions.editedFor.has(exchange.request.connection)) return 'unclear';

  const call = message.call ?? rows.calls.get(row);
  const owners = [exchange, call?.exchange, exchange.operation, call?.operation];
  const reaches = [...owners, message.operation ?? rowClass?.operation].map(
    (owner) => owner?.interference?.reach ?? REACH.none,
  );
  const isCut = exchange.close?.intervention !== undefined;
  const mayBeStray = exchange.hasStrayAnswers && !call;
  const onStream = isCut || mayBeStray ? REACH.content : REACH.none;
  const reach = Math.max(...reaches, onStream, interventions.reachInSession(exchange));
  if (reach === REACH.none) return 'peer';
  const isIn = (ids: string): boolean => ids.split(/\s+/).includes(rule.id);
  const survives = rule.survives ?? (isIn(alone) ? REACH.content : isIn(inOrder) ? REACH.timing : REACH.none);
  return reach <= survives ? 'peer' : 'unclear';
}
