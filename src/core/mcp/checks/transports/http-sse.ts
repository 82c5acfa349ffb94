import type { FramePlace } from '../../../model/checks/check';
import type { Rule } from '../../../model/checks/rule';
import type { Exchange } from '../../../model/exchanges/exchange';
import { specLink } from '../../spec-links';
import { nameText } from '../facts';
import type { McpRuleSet } from '../rule-set';

const BASE = {
  number: 21,
  level: 'error',
  side: 'server',
  scope: 'The HTTP+SSE transport',
  spec: specLink('basic/transports#http-with-sse', '2024-11-05'),
} as const;

const ENDPOINT_EVENT: Rule = {
  ...BASE,
  id: 'mcp-endpoint-event',
  summary: 'An HTTP+SSE stream opens with an endpoint event that holds a URI.',
  fix: 'Before any message, send “event: endpoint” with the bare URI for POSTs as its data.',
};

const EVENT_NAME: Rule = {
  ...BASE,
  id: 'mcp-message-event-name',
  summary: 'On HTTP+SSE, JSON-RPC comes in events named message.',
  fix: 'Name the event “message”, or give it no name.',
};

/** JSON is ruled out first, since it would parse as a relative URL. */
const isUri = (text: string, base: string): boolean => /^[^{["]/.test(text) && URL.canParse(text, base);

export const HTTP_SSE: McpRuleSet = {
  rules: [ENDPOINT_EVENT, EVENT_NAME],
  create({ report }) {
    /** Streams that carried a message while nothing showed them to be HTTP+SSE. */
    const early = new WeakSet<Exchange>();

    function checkEndpoint(place: FramePlace): void {
      const { exchange, frame } = place;
      if (!isUri(frame.text?.trim() ?? '', exchange.request.url))
        report(ENDPOINT_EVENT, 'The endpoint event does not hold a URI.', place);
      else if (early.delete(exchange))
        report(ENDPOINT_EVENT, 'A message came before the endpoint event.', place);
    }

    return {
      frame(place) {
        const { frame, exchange, contents } = place;
        if (frame.type !== 'event' || exchange.call) return;
        const name = frame.sse!.event || 'message';
        if (name === 'endpoint') return checkEndpoint(place);
        if (contents[0]!.type !== 'message') return;
        if (!exchange.isCarrier) early.add(exchange);
        else if (name !== 'message') {
          const text = `A message came in an event named “${nameText(name)}”, which clients ignore.`;
          report(EVENT_NAME, text, place);
        }
      },
    };
  },
};
