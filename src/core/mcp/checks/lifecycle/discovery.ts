import { errorCodeOf, isResponse, METHOD_NOT_FOUND } from '../../../framing/json-rpc';
import type { Rule } from '../../../model/checks/rule';
import type { Message } from '../../../model/exchanges/exchange';
import { MODERN_REVISION } from '../../revisions';
import { specLink } from '../../spec-links';
import type { ConductRules } from '../context';
import { stateBy } from '../memory';

const DISCOVER_MISSING: Rule = {
  id: 'mcp-discover-missing',
  number: 16,
  level: 'error',
  side: 'server',
  scope: MODERN_REVISION,
  summary: 'A server that answers other requests of 2026-07-28 answers server/discover too.',
  fix: 'Implement server/discover. Clients take a server without it for a legacy one.',
  spec: specLink('server/discover'),
};

export const DISCOVERY: ConductRules = {
  rules: [DISCOVER_MISSING],
  create({ report, evidence }) {
    /** A refusal is how a legacy server answers, so it waits for the server to show that it is none. */
    const stateOf = stateBy((): { refusal?: Message | undefined } => ({}));
    return {
      notifications: [],
      message(message) {
        const { envelope, call, from, exchange } = message;
        if (from !== 'server' || !call || !isResponse(envelope)) return;
        const state = stateOf(evidence.serverOf(exchange));
        if (call.method === 'server/discover')
          state.refusal =
            errorCodeOf(envelope) === METHOD_NOT_FOUND && evidence.asksModern(call) ? message : undefined;
        // The fallback worked, so it was a legacy server, whichever is there later.
        else if (call.method === 'initialize' && call.hasResult) state.refusal = undefined;
        if (!state.refusal || !evidence.hasModernServer(exchange)) return;
        report(
          DISCOVER_MISSING,
          `The server speaks ${MODERN_REVISION}, but does not know server/discover.`,
          state.refusal,
        );
        state.refusal = undefined;
      },
    };
  },
};
