import type { Decoded } from '../../../framing/decode';
import type { Rule } from '../../../model/checks/rule';
import { carrierOf, isHttpError, type Exchange } from '../../../model/exchanges/exchange';
import { VERSION_HEADER } from '../../revisions';
import { httpLink, specLink } from '../../spec-links';
import { isBatch, isStatelessCall, ONE_CLIENT, requestHeader } from '../facts';
import type { McpRuleSet } from '../rule-set';

const LAST_WITH_BATCHES = '2025-03-26';

const BATCH: Rule = {
  id: 'mcp-batch',
  number: 6,
  level: 'error',
  side: 'sender',
  scope: '2025-06-18 and later',
  summary: 'A body, an event or a line is one message, and not an array of them.',
  fix: 'Send each message by itself.',
  spec: httpLink('sending-messages'),
};

const BATCHED_INITIALIZE: Rule = {
  id: 'mcp-batched-initialize',
  number: 6,
  level: 'error',
  side: 'client',
  scope: LAST_WITH_BATCHES,
  summary: 'initialize is never part of a batch.',
  fix: 'Send initialize by itself, and wait for its result.',
  spec: specLink('basic/lifecycle#initialization', LAST_WITH_BATCHES),
};

const isInitialize = (decoded: Decoded): boolean =>
  decoded.type === 'message' &&
  decoded.envelope.type === 'request' &&
  decoded.envelope.method === 'initialize';

/** With no session, only the request itself can say that it is of a later revision. */
const mayBeOlder = (exchange: Exchange): boolean =>
  !ONE_CLIENT.isMet(exchange) &&
  requestHeader(exchange, VERSION_HEADER) === undefined &&
  !(exchange.call && isStatelessCall(exchange.call));

export const BATCHES: McpRuleSet = {
  rules: [BATCH, BATCHED_INITIALIZE],
  create({ report, traffic }) {
    /** The requests and channels on which the client has sent a batch, to which an array is the natural answer. */
    const batched = new WeakSet<Exchange>();
    return {
      frame(place) {
        if (!isBatch(place)) return;
        const { exchange, from, contents } = place;
        const stream = carrierOf(exchange) ?? exchange;
        if (from === 'client') batched.add(stream);
        else if (batched.has(stream) || isHttpError(exchange)) return;

        if (contents.some(isInitialize))
          return report(BATCHED_INITIALIZE, 'initialize is inside a batch.', place);
        const revision = traffic.revisionOf(exchange);
        if (revision === undefined || revision <= LAST_WITH_BATCHES || mayBeOlder(exchange)) return;
        const spec = stream.request.channel ? specLink('basic/transports/stdio') : undefined;
        report(BATCH, `This is an array of messages, and ${revision} has no batches.`, place, { spec });
      },
    };
  },
};
