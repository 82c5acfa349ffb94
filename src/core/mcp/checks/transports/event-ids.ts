import { BoundedMap } from '../../../model/bounded-map';
import type { Rule } from '../../../model/checks/rule';
import { isStream, type Exchange } from '../../../model/exchanges/exchange';
import { isLegacy } from '../../revisions';
import { legacyLink } from '../../spec-links';
import { isResumed, MAX_REMEMBERED, ONE_CLIENT } from '../facts';
import type { McpRuleSet } from '../rule-set';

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

export const EVENT_IDS: McpRuleSet = {
  rules: [EVENT_ID_REUSED],
  create({ report, traffic }) {
    const idsOf = traffic.perConversation(() => new BoundedMap<Exchange>(MAX_REMEMBERED));
    /** The ids of each open stream's conversation. A stream that resumes another may repeat ids, and is left out. */
    const streams = new WeakMap<Exchange, BoundedMap<Exchange>>();
    return {
      response(exchange) {
        if (isStream(exchange) && !isResumed(exchange)) streams.set(exchange, idsOf(exchange));
      },
      frame(place) {
        const { frame, exchange } = place;
        const id = frame.sse?.id;
        if (!id || id.length > MAX_ID_LENGTH || frame.type !== 'event' || exchange.isCarrier) return;
        const ids = streams.get(exchange);
        const earlier = ids?.get(id);
        ids?.set(id, exchange);
        if (!earlier || !isLegacy(traffic.revisionOf(exchange))) return;
        const where = earlier === exchange ? 'this' : 'another';
        report(EVENT_ID_REUSED, `This event’s id was already used on ${where} stream.`, place, {
          compared: [id],
          needs: [earlier !== exchange && ONE_CLIENT],
        });
      },
    };
  },
};
