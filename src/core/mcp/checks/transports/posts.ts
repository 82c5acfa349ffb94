import { mediaType, plainType } from '../../../capture/headers';
import { memoized } from '../../../capture/memoized';
import type { Decoded } from '../../../framing/decode';
import { isResponse } from '../../../framing/json-rpc';
import { ALL_HEADERS, REQUEST_HEADERS, TIMES } from '../../../model/checks/evidence';
import { requestPlace, type Rule } from '../../../model/checks/rule';
import { isStream, isSuccess, type Call, type Exchange } from '../../../model/exchanges/exchange';
import { IndexMap } from '../../../model/index-map';
import type { Moment } from '../../../model/operations/operation';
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

const typesIn = memoized((accept): readonly string[] => accept.split(',').map(plainType));

export const acceptedTypes = (exchange: Exchange): readonly string[] =>
  typesIn(requestHeader(exchange, 'accept') ?? '');

export const POSTS: McpRuleSet = {
  rules: [ACCEPT, REPLY_TYPE, ACCEPTED],
  create({ report, traffic }) {
    /** By the id of a POST that holds messages: whether all of them are notifications or responses. */
    const oneWay = new IndexMap<boolean>();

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
        if (!isStreamablePost(exchange) || !contents.some(({ type }) => type === 'message')) return;
        const wantsAnswer = contents.some((decoded) => !wantsNoAnswer(decoded, exchange));
        oneWay.set(exchange.request.exchange, !wantsAnswer);
      },
      response(exchange) {
        const status = statusOf(exchange);
        if (!oneWay.get(exchange.request.exchange) || !isSuccess(exchange) || status === 202) return;
        const text = `A notification or a response got ${status}, where 202 is required.`;
        if (traffic.isAtEndpoint(exchange)) report(ACCEPTED, text, requestPlace(exchange, 'server'));
      },
      // These wait for the end, since only the answer to a first POST shows that this is Streamable HTTP.
      closed(exchange) {
        const { call, bodyStart, lastRow: row } = exchange;
        const status = statusOf(exchange);
        const isOneWay = oneWay.get(exchange.request.exchange);
        if (isOneWay === undefined || !(traffic.isAtEndpoint(exchange) || status === 406)) return;
        checkAccept(exchange);
        if (call && isSuccess(exchange)) checkReplyType(exchange, call);
        if (isOneWay && status === 202 && bodyStart !== '')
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
    /** By POST: how many of its requests are unanswered, and the latest answer. */
    const posts = new WeakMap<Exchange, { unanswered: number; last?: Moment }>();
    return {
      clientRequest({ exchange }) {
        const unanswered = (posts.get(exchange)?.unanswered ?? 0) + 1;
        if (isStreamablePost(exchange)) posts.set(exchange, { unanswered });
      },
      serverResponse({ exchange, at, row }) {
        const post = posts.get(exchange);
        if (post) posts.set(exchange, { unanswered: post.unanswered - 1, last: { at, row } });
      },
      closed(exchange) {
        const { unanswered, last } = posts.get(exchange) ?? {};
        posts.delete(exchange);
        if (!last || unanswered !== 0 || !isStream(exchange) || !wasSeenToEnd(exchange)) return;
        const delay = exchange.pauses.listened(last.at, exchange.close!.at);
        const text = `The stream stayed open for ${duration(delay)} after this response.`;
        if (delay > GRACE_MS) report(LEFT_OPEN, text, { row: last.row, exchange, from: 'server' });
      },
    };
  },
};
