import { errorCodeOf, METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import type { Rule } from '../../../model/checks/rule';
import type { Message } from '../../../model/exchanges/exchange';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import type { McpRuleSet } from '../rule-set';

const DISCOVER_MISSING: Rule = {
  id: 'mcp-discover-missing',
  number: 16,
  level: 'error',
  side: 'server',
  scope: MODERN_REVISION,
  summary: 'A server that speaks 2026-07-28 implements server/discover.',
  fix: 'Implement server/discover. Without it, clients assume that the server speaks only older revisions.',
  spec: specLink('server/discover'),
};

export const DISCOVERY: McpRuleSet = {
  rules: [DISCOVER_MISSING],
  create({ report, traffic }) {
    /** A legacy server rightly refuses, so a refusal is reported only once the server proves to speak 2026-07-28. */
    const stateOf = traffic.perServer((): { refusal?: Message | undefined } => ({}));
    return {
      serverResponse(message, call) {
        const { envelope, exchange } = message;
        const state = stateOf(exchange);
        if (call.method === 'server/discover')
          state.refusal =
            errorCodeOf(envelope) === METHOD_NOT_FOUND && traffic.asksModern(call) ? message : undefined;
        // The fallback worked, so the refusal came from a legacy server, even if that is replaced later.
        else if (call.method === 'initialize' && call.hasResult) state.refusal = undefined;
        if (!state.refusal || !traffic.hasModernServer(exchange)) return;
        const text = `The server speaks ${MODERN_REVISION}, but does not know server/discover.`;
        report(DISCOVER_MISSING, text, state.refusal);
        state.refusal = undefined;
      },
    };
  },
};
