import type { RuleSet } from '../../../model/checks/check';
import { deliveredAt, hasGaps, RACE_MS } from '../../../model/checks/race';
import type { Rule } from '../../../model/checks/rule';
import type { Call, Message } from '../../../model/exchanges/exchange';
import { duration, oneLine } from '../../../model/phrases';
import { admitsCancel } from '../../cancellation';
import { taskHandle } from '../../results';
import { MODERN_REVISION } from '../../revisions';
import { patternLink } from '../../spec-links';
import { isAnonymous, type McpCheckContext } from '../conversations';

const REQUIREMENTS = 'cancellation#behavior-requirements';

const ANSWERED: Rule = {
  id: 'mcp-cancel-answered',
  number: 35,
  level: 'warning',
  side: 'sender',
  scope: 'Any',
  summary: 'A cancelled request gets no response, unless the two crossed or the work cannot be stopped.',
  fix: 'Stop the work and send nothing, not even an error. Work that cannot be stopped may still be answered.',
  spec: patternLink(REQUIREMENTS),
};

export const CANCEL_ANSWERS: RuleSet<McpCheckContext> = {
  rules: [ANSWERED],
  create({ calls, conversations, report, cannotSee }) {
    const cancels = new WeakMap<Call, Message>();

    function noteCancel(cancel: Message, call: Call | undefined): void {
      if (!call || call.answered || call.method === 'initialize' || cancels.has(call)) return;
      // Over HTTP in 2026, only the closing of its stream cancels a request.
      const isSignal =
        call.exchange.carrier || conversations.revisionOf(call.exchange, call) !== MODERN_REVISION;
      if (isSignal) cancels.set(call, cancel);
    }

    function judge(answer: Message, call: Call, cancel: Message): void {
      const { envelope, exchange, at } = answer;
      // A task is cancelled by its id, which the client cannot have without this answer.
      if (envelope.type === 'result' && taskHandle(envelope.result)) return;
      const delay = at - ((cancel.from === 'server' ? cancel.at : deliveredAt(cancel.exchange)) ?? at);
      const admitsIt = envelope.type === 'error' && admitsCancel(envelope.error);
      if (isAnonymous(exchange)) return cannotSee(ANSWERED, 'The cancel may be another client’s.');
      if (!admitsIt && hasGaps(exchange))
        return cannotSee(ANSWERED, 'The source may lack the times of events.');
      if (!admitsIt && delay <= RACE_MS) return;
      const when = admitsIt ? 'with an error for' : `${duration(delay)} after`;
      report(ANSWERED, `${oneLine(call.method, 60)} was answered ${when} its cancel.`, answer, {
        spec: patternLink(REQUIREMENTS, conversations.revisionOf(exchange, call)),
      });
    }

    return {
      notifications: ['notifications/cancelled'],
      message(message) {
        const { envelope, from, exchange, call } = message;
        if (envelope.type === 'notification' && envelope.method === 'notifications/cancelled')
          noteCancel(message, calls.find(from, envelope.params.get('requestId'), exchange));
        const cancel = call && cancels.get(call);
        if (!cancel) return;
        cancels.delete(call);
        judge(message, call, cancel);
      },
    };
  },
};
