import { ALL_HEADERS } from '../../../model/checks/evidence';
import type { Rule } from '../../../model/checks/rule';
import type { Exchange } from '../../../model/exchanges/exchange';
import { originOf } from '../../../net/address';
import { specLink } from '../../spec-links';
import { isInSession, requestHeader } from '../facts';
import type { McpRuleSet } from '../rule-set';

const FIRST_WITH_AUTHORIZATION = '2025-03-26';

const BASE = {
  number: 31,
  level: 'error',
  side: 'client',
  scope: `${FIRST_WITH_AUTHORIZATION} and later`,
  spec: specLink('basic/authorization#token-requirements'),
} as const;

const IN_QUERY: Rule = {
  ...BASE,
  id: 'mcp-token-in-query',
  summary: 'An access token is never in the query string.',
  fix: 'Send it as Authorization: Bearer. URLs end up in logs.',
};

const OMITTED: Rule = {
  ...BASE,
  id: 'mcp-token-omitted',
  summary: 'A client that has an access token sends it on every request of the session.',
  fix: 'Send Authorization on every request, GET and DELETE too.',
  needs: [ALL_HEADERS],
};

const hasBearer = (exchange: Exchange): boolean =>
  /^bearer /i.test(requestHeader(exchange, 'authorization') ?? '');

export const AUTHORIZATION: McpRuleSet = {
  rules: [IN_QUERY, OMITTED],
  create({ report, traffic }) {
    function dropsToken(exchange: Exchange): boolean {
      const initialize = traffic.conversationOf(exchange).handshake?.exchange;
      if (!initialize || !hasBearer(initialize) || !isInSession(exchange)) return false;
      // A token is rightly kept from another origin.
      const isSameOrigin = originOf(initialize.request.url) === originOf(exchange.request.url);
      return isSameOrigin && requestHeader(exchange, 'authorization') === undefined;
    }

    return {
      clientFrame(place) {
        const { exchange } = place;
        const { method, url, channel } = exchange.request;
        if (channel || !['POST', 'GET', 'DELETE'].includes(method)) return;
        if ((traffic.revisionOf(exchange) ?? '') < FIRST_WITH_AUTHORIZATION) return;
        // A parameter of another name may be the server's own kind of API key, which the specification allows.
        if (/[?&]access_token=[^&#]/.test(url))
          report(IN_QUERY, 'The URL has an access_token in its query string.', place);
        else if (dropsToken(exchange))
          report(OMITTED, 'The handshake had a bearer token, and this request has none.', place, {
            header: 'Authorization',
          });
      },
    };
  },
};
