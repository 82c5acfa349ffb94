import { mediaType } from '../../../capture/headers';
import type { Decoded } from '../../../framing/decode';
import { isResponse } from '../../../framing/json-rpc';
import { ALL_HEADERS, REQUEST_HEADERS, TIMES } from '../../../model/checks/evidence';
import { requestPlace, type Rule } from '../../../model/checks/rule';
import { isStream, isSuccess, type Call, type Exchange } from '../../../model/exchanges/exchange';
import { duration } from '../../../model/phrases';
import { MODERN_REVISION } from '../../revisions';
import { httpLink } from '../../spec-links';
import {
  isStreamablePost,
  isTrueNotification,
  nameText,
  requestHeader,
  statusOf,
  wasSeenToEnd,
} from '../facts';
import type { McpRuleSet } from '../rule-set';

const TYPES = ['application/json', 'text/event-stream'];
const BASE = { level: 'error', scope: '2025-03-26 and later', spec: httpLink('sending-messages') } as const;

const ACCEPT: Rule = {
  ...BASE,
  id: 'mcp-accept-header',
  number: 18,
  side: 'client',
  summary: 'A POST’s Accept lists both application/json and text/event-stream.',
  fix: 'Send Accept: application/json, text/event-stream.',
  needs: [REQUEST_HEADERS],
};

const REPLY_TYPE: Rule = {
  ...BASE,
  id: 'mcp-reply-content-type',
  number: 18,
  side: 'server',
  summary: 'The reply to a request is application/json or text/event-stream.',
  fix: 'Answer on the POST’s own response, with one of the two types as its Content-Type.',
};

const ACCEPTED: Rule = {
  ...BASE,
  id: 'mcp-accepted-status',
  number: 19,
  side: 'server',
  summary: 'A notification or a response that is accepted gets 202 and no body.',
  fix: 'Answer 202 with an empty body, or an error status if you cannot accept it.',
};

export const acceptedTypes = (exchange: Exchange): string[] =>
  (requestHeader(exchange, 'accept') ?? '')
    .split(',')
    .map((range) => range.split(';')[0]!.trim().toLowerCase());

export const POSTS: McpRuleSet = {
  rules: [ACCEPT, REPLY_TYPE, ACCEPTED],
  create({ report, traffic }) {
    /** The POSTs that hold messages, and whether all of those are notifications or responses. */
    const isOneWay = new WeakMap<Exchange, boolean>();

    const wantsNoAnswer = (decoded: Decoded, exchange: Exchange): boolean =>
      decoded.type === 'message' &&
      (isResponse(decoded.envelope)
        ? traffic.revisionOf(exchange) !== MODERN_REVISION
        : isTrueNotification(decoded.envelope));

    function checkAccept(exchange: Exchange): void {
      const missing = TYPES.filter((type) => !acceptedTypes(exchange).includes(type));
      if (missing.length === 0) return;
      report(ACCEPT, `Accept does not list ${missing.join(' or ')}.`, requestPlace(exchange, 'client'), {
        header: 'Accept',
      });
    }

    function checkReplyType(exchange: Exchange, call: Call): void {
      const type = mediaType(exchange.response?.headers);
      if (TYPES.includes(type) || traffic.isVersionProbe(call) || call.operation?.state === 'canceled')
        return;
      // A notification with an id is reported for that, and a server may treat it as either kind of message.
      if (call.method.startsWith('notifications/')) return;
      const needs = [type === '' && statusOf(exchange) === 200 && ALL_HEADERS];
      const sentence = `A request got ${statusOf(exchange)} with ${nameText(type) || 'no Content-Type'}. Expected application/json or text/event-stream.`;
      report(REPLY_TYPE, sentence, requestPlace(exchange, 'server'), { header: 'Content-Type', needs });
    }

    return {
      clientFrame({ contents, exchange }) {
        if (isStreamablePost(exchange) && contents.some(({ type }) => type === 'message'))
          isOneWay.set(
            exchange,
            contents.every((decoded) => wantsNoAnswer(decoded, exchange)),
          );
      },
      response(exchange) {
        const status = statusOf(exchange);
        if (isOneWay.get(exchange) && isSuccess(exchange) && status !== 202 && traffic.isAtEndpoint(exchange))
          report(
            ACCEPTED,
            `A notification or a response got ${status}, where 202 is required.`,
            requestPlace(exchange, 'server'),
          );
      },
      // These wait for the end, since only the answer to a first POST shows that this is Streamable HTTP.
      closed(exchange) {
        const { call, bodyStart, lastRow: row } = exchange;
        const status = statusOf(exchange);
        if (!isOneWay.has(exchange) || !(traffic.isAtEndpoint(exchange) || status === 406)) return;
        checkAccept(exchange);
        if (call && isSuccess(exchange)) checkReplyType(exchange, call);
        if (isOneWay.get(exchange) && status === 202 && bodyStart !== '')
          report(ACCEPTED, 'The 202 has a body, where none is allowed.', { row, exchange, from: 'server' });
      },
    };
  },
};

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
