/** Tells a request whose answer could not be read from one that has had none. */
import { isResponse } from '../../framing/json-rpc';
import { isFinal } from '../operations/states';
import { idText } from './call-table';
import { isSuccess, type Call, type Exchange, type Message } from './exchange';
import type { UnreadAnswer } from './unread';

/** The title of the note, and the id of the notice, on an answer that stands after other text on stdout. */
export const MAY_BE_LOG = 'unreadable answer?';

/** Keeps track of the calls that wait on a carrier, where only its id says which of them a response answers. */
export function followCarrier(message: Message): void {
  const { envelope, from, call, row, exchange } = message;
  const { carrier } = exchange;
  if (from === 'client' && carrier) {
    if (envelope.type === 'notification') carrier.notifiedAt = row;
    else if (envelope.type === 'request') (carrier.openCalls ??= new Set()).add(call!);
  }
  if (from === 'client' || !exchange.isCarrier || !isResponse(envelope)) return;
  if (call?.replyRow === row) {
    exchange.openCalls?.delete(call);
    if (call.row > (exchange.notifiedAt ?? 0)) exchange.notifiedAt = undefined;
  } else if (isMisaddressed(message)) exchange.unread!.misaddressed(envelope.id.text, row);
}

function isMisaddressed({ envelope, call, exchange, isInjected }: Message): boolean {
  if (isInjected || exchange.hasStrayAnswers || call?.exchange.interference?.alteration) return false;
  // Without an id it may be the server's reply to a notification.
  if (!call) return envelope.json.get('id').exists || exchange.notifiedAt === undefined;
  // An agent streams under one id. In MCP a second answer is only a repeat, unless a new request came between the two.
  if (exchange.request.protocol !== 'mcp') return false;
  return [...(exchange.openCalls ?? [])].some(({ row }) => row > call.replyRow!);
}

/** What came in place of this request's answer, if anything did. A readable answer may yet follow. */
export function unreadableAnswer(exchange: Exchange): UnreadAnswer | undefined {
  const { carrier, call } = exchange;
  if ((carrier ?? exchange).isPartlyRead) return undefined;
  if (!carrier)
    return isSuccess(exchange) && !exchange.isCarrier ? exchange.unread?.answers.at(-1) : undefined;
  const answers = carrier.unread?.answers ?? [];
  if (!call || answers.length === 0) return undefined;
  const named = answers.filter((answer) => names(answer, call));
  return named.find(({ mayBeLog }) => !mayBeLog) ?? named[0] ?? byElimination(answers, call, carrier);
}

/** The same for a request that has ended, unless the server's going away is the likelier cause. */
export function unreadableOutcome(exchange: Exchange): UnreadAnswer | undefined {
  const answer = unreadableAnswer(exchange);
  const by = (exchange.carrier ?? exchange).close?.by;
  const isDoubtful = answer?.isPartial || answer?.mayBeLog;
  return by === 'network' || (isDoubtful && by === 'server') ? undefined : answer;
}

const names = ({ id, sentBefore }: UnreadAnswer, call: Call): boolean =>
  id === idText(call.id) && call.row < sentBefore;

/** A subscription is not owed an answer, nor is a cancelled call, and a legacy server may ignore `server/discover`. */
const isOwed = ({ method, operation }: Call): boolean =>
  method !== 'subscriptions/listen' &&
  method !== 'server/discover' &&
  !(operation && isFinal(operation.state));

/** An answer without a usable id is this call's only if there are enough of them for every call that is waiting. */
function byElimination(answers: UnreadAnswer[], call: Call, carrier: Exchange): UnreadAnswer | undefined {
  const anonymous = answers.filter(({ id }) => id === undefined);
  const last = anonymous.at(-1);
  if (!last || last.sentBefore <= call.row || call.method === 'subscriptions/listen') return undefined;
  const waiting = [...(carrier.openCalls ?? [])].filter(
    (other) =>
      other === call ||
      (other.row < last.sentBefore && isOwed(other) && !answers.some((answer) => names(answer, other))),
  );
  const oldest = waiting[0] ?? call;
  const count = anonymous.filter(({ sentBefore }) => sentBefore > oldest.row).length;
  return count >= waiting.length ? last : undefined;
}
