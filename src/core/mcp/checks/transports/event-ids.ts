import type { Rule } from '../../../model/checks/rule';
import { isStream, type Exchange } from '../../../model/exchanges/exchange';
import type { ConductRules } from '../context';
import { isAnonymous } from '../conversations';
import { Generations, stateBy } from '../memory';
import { legacyLink } from '../passages';
import { ANONYMOUS, isLegacy, isResumed } from '../traffic';

const MAX_ID_LENGTH = 256;

const EVENT_ID_REUSED: Rule = {
  id: 'mcp-event-id-reused',
  number: 25,
  level: 'error',
  side: 'server',
  scope: '2025-03-26 to 2025-11-25',
  summary: 'An SSE event’s id is unique across all the streams of a session.',
  fix: 'Make each id from the stream’s own id and a counter, or send none.',
  spec: legacyLink('basic/transports#resumability-and-redelivery'),
};

export const EVENT_IDS: ConductRules = {
  rules: [EVENT_ID_REUSED],
  create({ report, cannotSee, conversations, evidence }) {
    const idsOf = stateBy(() => new Generations<string, Exchange>());
    /** Each open stream's share in its conversation's ids. One that resumes another repeats them by right. */
    const streams = new WeakMap<Exchange, Generations<string, Exchange>>();
    return {
      response(exchange) {
        if (isStream(exchange) && !isResumed(exchange))
          streams.set(exchange, idsOf(conversations.of(exchange)));
      },
      frame(place) {
        const { frame, exchange } = place;
        const id = frame.sse?.id;
        if (!id || id.length > MAX_ID_LENGTH || frame.type !== 'event' || exchange.isCarrier) return;
        const ids = streams.get(exchange);
        const earlier = ids?.get(id);
        ids?.set(id, exchange);
        if (!earlier || !isLegacy(evidence.revisionOf(exchange))) return;
        if (earlier !== exchange && isAnonymous(exchange)) return cannotSee(EVENT_ID_REUSED, ANONYMOUS);
        const where = earlier === exchange ? 'this' : 'another';
        report(EVENT_ID_REUSED, `This event’s id was already used on ${where} stream.`, place, {
          compared: [id],
        });
      },
    };
  },
};
