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
      const text = `The server supports no revision with sessions, but sends ${SESSION_HEADER}.`;
      if (sessionIn(exchange.response?.headers) === undefined)
        canCheck(SESSION_ISSUED, exchange, [UNEXPOSED_HEADERS]);
      else report(SESSION_ISSUED, text, requestPlace(exchange, 'server'), { header: SESSION_HEADER });
    }

    return {
      serverResponse({ envelope, exchange }, { method }) {
        if (!isStreamablePost(exchange)) return;
        if (envelope.type === 'result') {
          if (method === 'initialize') refusesHandshake = false;
          if (method === 'server/discover')
            listsNoLegacy = namesNoLegacy(envelope.result.get('supportedVersions'));
          if (isModernOnly(exchange)) checkSessionId(exchange);
        } else if (method === 'initialize' && errorCodeOf(envelope) === UNSUPPORTED_VERSION)
          refusesHandshake = namesNoLegacy(envelope.json.get('error').get('data').get('supported'));
      },
      response(exchange) {
        const [{ method }, status] = [exchange.request, statusOf(exchange)];
        if (method === 'POST' || !isModernOnly(exchange) || !traffic.isAtEndpoint(exchange)) return;
        if (status === 405 || isGatewayStatus(status) || !(isSuccess(exchange) || status >= 400)) return;
        const text = `A ${method} got ${status}, where 405 is expected.`;
        report(METHOD_STATUS, text, requestPlace(exchange, 'server'));
      },
    };
  },
};
