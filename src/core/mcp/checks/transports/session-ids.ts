import { sessionIn } from '../../../capture/headers';
import type { FindingFacts } from '../../../capture/records';
import { lacksHeaders } from '../../../model/checks/race';
import { factsOf } from '../../../model/checks/reporter';
import { requestPlace, type Rule } from '../../../model/checks/rule';
import type { Exchange, Message } from '../../../model/exchanges/exchange';
import { MODERN_REVISION } from '../../revisions';
import type { ConductRules } from '../context';
import { isInSession } from '../conversations';
import { Generations } from '../memory';
import { legacyLink } from '../passages';
import {
  isPlainPost,
  isStatelessCall,
  NO_HEADERS,
  placeOf,
  requestHeader,
  SESSION_HEADER,
  UNEXPOSED,
  VERSION_HEADER_NAME,
} from '../traffic';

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
};

const NOT_VISIBLE = /[^\x21-\x7e]/;
const HAS_OTHER_CHARACTER = 'The session id has a space or another character that is not visible ASCII.';

/** For whoever masks an id that no check has seen. */
export const findingAboutSessionId = (id: string): FindingFacts | undefined =>
  NOT_VISIBLE.test(id)
    ? factsOf(CHARACTERS, HAS_OTHER_CHARACTER, { from: 'server' }, { header: SESSION_HEADER })
    : undefined;

/** Leaves out what a client may send before it has a session, in another era, or to try another transport. */
function belongsInSession(exchange: Exchange): boolean {
  const { call, request } = exchange;
  const version = requestHeader(exchange, VERSION_HEADER_NAME);
  if (version === MODERN_REVISION) return false;
  if (call && (call.method === 'initialize' || isStatelessCall(call))) return false;
  const mayComeFirst = request.method === 'GET' || call?.method === 'ping';
  return !mayComeFirst || version !== undefined;
}

export const SESSION_IDS: ConductRules = {
  rules: [CHARACTERS, MISSING],
  create({ report, cannotSee, evidence }) {
    /** By endpoint: whether every handshake there was given a session. If so, each client has one. */
    const alwaysIssues = new Generations<string, boolean>();

    function checkIssue({ exchange }: Message): void {
      const id = sessionIn(exchange.response?.headers);
      alwaysIssues.set(placeOf(exchange), id !== undefined && alwaysIssues.get(placeOf(exchange)) !== false);
      if (id === undefined && exchange.vantage.blindSpots.includes('unexposed-headers'))
        for (const rule of [CHARACTERS, MISSING]) cannotSee(rule, UNEXPOSED);
      if (id !== undefined && NOT_VISIBLE.test(id))
        report(CHARACTERS, HAS_OTHER_CHARACTER, requestPlace(exchange, 'server'), { header: SESSION_HEADER });
    }

    return {
      notifications: [],
      message(message) {
        const { envelope, call, exchange } = message;
        if (envelope.type === 'result' && call?.method === 'initialize' && isPlainPost(exchange))
          checkIssue(message);
      },
      clientFrame(place) {
        const { exchange } = place;
        if (isInSession(exchange) || !alwaysIssues.get(placeOf(exchange))) return;
        if (!evidence.isAtEndpoint(exchange) || !belongsInSession(exchange)) return;
        if (lacksHeaders(exchange)) return cannotSee(MISSING, NO_HEADERS);
        report(MISSING, 'The server issues session ids, and this request has none.', place, {
          header: SESSION_HEADER,
        });
      },
    };
  },
};
