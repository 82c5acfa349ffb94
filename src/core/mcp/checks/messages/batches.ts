import type { Decoded } from '../../../framing/decode';
import type { Rule } from '../../../model/checks/rule';
import { carrierOf, isHttpError, type Exchange } from '../../../model/exchanges/exchange';
import { specLink } from '../../spec-links';
import type { ConductRules } from '../context';
import { isAnonymous } from '../conversations';
import { httpLink } from '../passages';
import { isBatch, isStatelessCall, requestHeader, VERSION_HEADER_NAME } from '../traffic';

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
  isAnonymous(exchange) &&
  requestHeader(exchange, VERSION_HEADER_NAME) === undefined &&
  !(exchange.call && isStatelessCall(exchange.call));

export const BATCHES: ConductRules = {
  rules: [BATCH, BATCHED_INITIALIZE],
  create({ report, evidence }) {
    /** Where the client has sent one, to which an array is the natural answer. */
    const batched = new WeakSet<Exchange>();
    return {
      frame(place) {
        if (!isBatch(place)) return;
        const { exchange, from, contents } = place;
        const way = carrierOf(exchange) ?? exchange;
        if (from === 'client') batched.add(way);
        else if (batched.has(way) || isHttpError(exchange)) return;

        if (contents.some(isInitialize))
          return report(BATCHED_INITIALIZE, 'initialize is inside a batch.', place);
        const revision = evidence.revisionOf(exchange);
        if (revision === undefined || revision <= LAST_WITH_BATCHES || mayBeOlder(exchange)) return;
        const spec = way.request.channel ? specLink('basic/transports/stdio') : undefined;
        report(BATCH, `This is an array of messages, and ${revision} has no batches.`, place, { spec });
      },
    };
  },
};
