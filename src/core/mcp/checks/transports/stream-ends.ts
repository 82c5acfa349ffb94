import { isResponse } from '../../../framing/json-rpc';
import { TIMES } from '../../../model/checks/evidence';
import type { Rule } from '../../../model/checks/rule';
import { isStream, type Exchange } from '../../../model/exchanges/exchange';
import { duration } from '../../../model/phrases';
import { httpLink } from '../../spec-links';
import { isStreamablePost, wasSeenToEnd } from '../facts';
import type { McpRuleSet } from '../rule-set';

const GRACE_MS = 5000;

const LEFT_OPEN: Rule = {
  id: 'mcp-stream-left-open',
  number: 20,
  level: 'warning',
  side: 'server',
  scope: '2025-03-26 and later',
  summary: 'A POST’s stream ends once the response is sent.',
  fix: 'End the stream after the response. A browser has only six connections to a host.',
  spec: httpLink('receiving-messages'),
  needs: [TIMES],
};

export const STREAM_ENDS: McpRuleSet = {
  rules: [LEFT_OPEN],
  create({ report }) {
    /** By POST: how many of its requests are unanswered, and when and where the last answer came. */
    const posts = new WeakMap<Exchange, { owed: number; at: number; row: number }>();
    return {
      notifications: [],
      message({ envelope, exchange, from, at, row }) {
        const change =
          from === 'client' ? Number(envelope.type === 'request') : -Number(isResponse(envelope));
        if (change === 0 || !isStreamablePost(exchange)) return;
        posts.set(exchange, { owed: (posts.get(exchange)?.owed ?? 0) + change, at, row });
      },
      closed(exchange) {
        const post = posts.get(exchange);
        posts.delete(exchange);
        if (post?.owed !== 0 || !isStream(exchange) || !wasSeenToEnd(exchange)) return;
        const lingered = exchange.close!.at - post.at;
        if (lingered <= GRACE_MS) return;
        report(LEFT_OPEN, `The stream stayed open for ${duration(lingered)} after this response.`, {
          row: post.row,
          exchange,
          from: 'server',
        });
      },
    };
  },
};
