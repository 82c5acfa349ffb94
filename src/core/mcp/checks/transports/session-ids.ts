import { sessionIn } from '../../../capture/headers';
import type { FindingFacts } from '../../../capture/records';
import { BoundedMap } from '../../../model/bounded-map';
import { REQUEST_HEADERS, UNEXPOSED_HEADERS } from '../../../model/checks/evidence';
import { factsOf } from '../../../model/checks/reporter';
import { requestPlace, type Rule } from '../../../model/checks/rule';
import type { Exchange, Message } from '../../../model/exchanges/exchange';
import { MODERN_REVISION, SESSION_HEADER, VERSION_HEADER } from '../../revisions';
import { legacyLink } from '../../spec-links';
import {
  endpointOf,
  isInSession,
  isStatelessCall,
  isStreamablePost,
  MAX_REMEMBERED,
  requestHeader,
} from '../facts';
import type { McpRuleSet } from '../rule-set';

const BASE = {
  number: 23,
  level: 'error',
  scope: '2025-03-26 to 2025-11-25',
  spec: legacyLink('basic/transports#session-management'),
} as const;

const CHARACTERS: Rule = {
  ...BASE,
  id: 'mcp-session-id-characters',
  side: 'server',
  summary: 'A session id has only visible ASCII characters, 0x21 to 0x7E.',
  fix: 'Use a UUID or another id with no spaces, and send the header once.',
  readsSecrets: true,
};

const MISSING: Rule = {
  ...BASE,
  id: 'mcp-session-id-missing',
  side: 'client',
  summary: 'A client that was given a session id sends it on every later request.',
  fix: `Repeat ${SESSION_HEADER} from the response to initialize. A page can read it only if the server exposes it.`,
  needs: [REQUEST_HEADERS],
};

const NOT_VISIBLE = /[^\x21-\x7e]/;
const HAS_OTHER_CHARACTER = 'The session id has a space or another character that is not visible ASCII.';

/** For a recorder that masks a session id without running the checks, after which the fault could not be seen. */
export const findingAboutSessionId = (id: string): FindingFacts | undefined =>
  NOT_VISIBLE.test(id)
    ? factsOf(CHARACTERS, HAS_OTHER_CHARACTER, { from: 'server' }, { header: SESSION_HEADER })
    : undefined;

/** Leaves out what a client may send before it has a session, in 2026-07-28, or to try another transport. */
function belongsInSession(exchange: Exchange): boolean {
  const { call, request } = exchange;
  const version = requestHeader(exchange, VERSION_HEADER);
  if (version === MODERN_REVISION) return false;
  if (call && (call.method === 'initialize' || isStatelessCall(call))) return false;
  const mayComeFirst = request.method === 'GET' || call?.method === 'ping';
  return !mayComeFirst || version !== undefined;
}

export const SESSION_IDS: McpRuleSet = {
  rules: [CHARACTERS, MISSING],
  create({ report, canCheck, traffic }) {
    /** By endpoint: whether every handshake there was given a session. If so, each client has one. */
    const alwaysIssues = new BoundedMap<boolean>(MAX_REMEMBERED);

    function checkIssue({ exchange }: Message): void {
      const id = sessionIn(exchange.response?.headers);
      alwaysIssues.set(
        endpointOf(exchange),
        id !== undefined && alwaysIssues.get(endpointOf(exchange)) !== false,
      );
      if (id === undefined)
        for (const rule of [CHARACTERS, MISSING]) canCheck(rule, exchange, [UNEXPOSED_HEADERS]);
      else if (NOT_VISIBLE.test(id))
        report(CHARACTERS, HAS_OTHER_CHARACTER, requestPlace(exchange, 'server'), { header: SESSION_HEADER });
    }

    return {
      notifications: [],
      message(message) {
        const { envelope, call, exchange } = message;
        if (envelope.type === 'result' && call?.method === 'initialize' && isStreamablePost(exchange))
          checkIssue(message);
      },
      clientFrame(place) {
        const { exchange } = place;
        if (isInSession(exchange) || !alwaysIssues.get(endpointOf(exchange))) return;
        if (!traffic.isAtEndpoint(exchange) || !belongsInSession(exchange)) return;
        report(MISSING, 'The server issues session ids, and this request has none.', place, {
          header: SESSION_HEADER,
        });
      },
    };
  },
};
