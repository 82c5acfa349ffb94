import { sessionIn } from '../../../capture/headers';
import { errorCodeOf } from '../../../framing/json-rpc';
import type { Json } from '../../../json/json';
import { UNEXPOSED_HEADERS } from '../../../model/checks/evidence';
import { requestPlace, type Rule } from '../../../model/checks/rule';
import { isSuccess, type Exchange } from '../../../model/exchanges/exchange';
import { MODERN_REVISION, SESSION_HEADER, UNSUPPORTED_VERSION, VERSION_HEADER } from '../../revisions';
import { httpLink } from '../../spec-links';
import { isGatewayStatus, isStreamablePost, requestHeader, statusOf } from '../facts';
import type { McpRuleSet } from '../rule-set';

const BASE = {
  number: 30,
  level: 'warning',
  side: 'server',
  scope: MODERN_REVISION,
  spec: httpLink('earlier-streamable-http-revisions'),
} as const;

const SESSION_ISSUED: Rule = {
  ...BASE,
  id: 'mcp-stateless-session-id',
  summary: 'A server that speaks only 2026-07-28 neither issues nor echoes a session id.',
  fix: `Ignore ${SESSION_HEADER}, and do not send it.`,
};

const METHOD_STATUS: Rule = {
  ...BASE,
  id: 'mcp-stateless-method-status',
  summary: 'A server that speaks only 2026-07-28 answers GET and DELETE with 405.',
  fix: 'Answer every method but POST and OPTIONS with 405.',
};

const namesNoLegacy = ({ strings }: Json): boolean =>
  strings.length > 0 && strings.every((version) => version >= MODERN_REVISION);

export const MODERN_ONLY: McpRuleSet = {
  rules: [SESSION_ISSUED, METHOD_STATUS],
  create({ report, canCheck, traffic }) {
    let listsNoLegacy = false;
    /** A server that lists no legacy revision may still accept `initialize`, so its answer to that counts for more. */
    let refusesHandshake: boolean | undefined;

    const isModernOnly = (exchange: Exchange): boolean =>
      refusesHandshake ?? (listsNoLegacy && requestHeader(exchange, VERSION_HEADER) === MODERN_REVISION);

    function checkSessionId(exchange: Exchange): void {
      if (sessionIn(exchange.response?.headers) !== undefined)
        report(
          SESSION_ISSUED,
          `The server supports no revision with sessions, but sends ${SESSION_HEADER}.`,
          requestPlace(exchange, 'server'),
          { header: SESSION_HEADER },
        );
      else canCheck(SESSION_ISSUED, exchange, [UNEXPOSED_HEADERS]);
    }

    function checkStatus(exchange: Exchange): void {
      const status = statusOf(exchange);
      if (status === 405 || isGatewayStatus(status) || !(isSuccess(exchange) || status >= 400)) return;
      report(
        METHOD_STATUS,
        `A ${exchange.request.method} got ${status}, where 405 is expected.`,
        requestPlace(exchange, 'server'),
      );
    }

    return {
      serverResponse({ envelope, exchange }, call) {
        if (!isStreamablePost(exchange)) return;
        if (envelope.type === 'result') {
          if (call.method === 'initialize') refusesHandshake = false;
          if (call.method === 'server/discover')
            listsNoLegacy = namesNoLegacy(envelope.result.get('supportedVersions'));
          if (isModernOnly(exchange)) checkSessionId(exchange);
        } else if (
          envelope.type === 'error' &&
          call.method === 'initialize' &&
          errorCodeOf(envelope) === UNSUPPORTED_VERSION
        )
          refusesHandshake = namesNoLegacy(envelope.error.get('data').get('supported'));
      },
      response(exchange) {
        if (exchange.request.method !== 'POST' && isModernOnly(exchange) && traffic.isAtEndpoint(exchange))
          checkStatus(exchange);
      },
    };
  },
};
