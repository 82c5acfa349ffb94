import { sessionIn } from '../../../capture/headers';
import type { FindingFacts } from '../../../capture/records';
import { BoundedMap } from '../../../model/bounded-map';
import { REQUEST_HEADERS, UNEXPOSED_HEADERS } from '../../../model/checks/evidence';
import { factsOf } from '../../../model/checks/reporter';
import { requestPlace, type Rule } from '../../../model/checks/rule';
import { isSuccess, type Exchange } from '../../../model/exchanges/exchange';
import { MODERN_REVISION, SESSION_HEADER, VERSION_HEADER } from '../../revisions';
import { confirmsRefusal, refusalIn, type Refusal } from '../../session-gone';
import { legacyLink } from '../../spec-links';
import {
  endpointOf,
  isInSession,
  isStatelessCall,
  isStreamablePost,
  MAX_REMEMBERED,
  requestHeader,
  statusOf,
} from '../facts';
import type { McpRuleSet } from '../rule-set';

const AT_HEADER = { header: SESSION_HEADER };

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
  NOT_VISIBLE.test(id) ? factsOf(CHARACTERS, HAS_OTHER_CHARACTER, { from: 'server' }, AT_HEADER) : undefined;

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

    return {
      serverResponse({ envelope, exchange }, call) {
        if (envelope.type !== 'result' || call.method !== 'initialize' || !isStreamablePost(exchange)) return;
        const id = sessionIn(exchange.response?.headers);
        const endpoint = endpointOf(exchange);
        alwaysIssues.set(endpoint, id !== undefined && alwaysIssues.get(endpoint) !== false);
        if (id === undefined)
          for (const rule of [CHARACTERS, MISSING]) canCheck(rule, exchange, [UNEXPOSED_HEADERS]);
        else if (NOT_VISIBLE.test(id))
          report(CHARACTERS, HAS_OTHER_CHARACTER, requestPlace(exchange, 'server'), AT_HEADER);
      },
      clientFrame(place) {
        const { exchange } = place;
        if (isInSession(exchange) || !alwaysIssues.get(endpointOf(exchange))) return;
        if (!traffic.isAtEndpoint(exchange) || !belongsInSession(exchange)) return;
        report(MISSING, 'The server issues session ids, and this request has none.', place, AT_HEADER);
      },
    };
  },
};

/** Requests this soon after the 404 may already have been on their way. */
const IN_FLIGHT_MS = 1000;

const GONE_STATUS: Rule = {
  ...BASE,
  number: 24,
  id: 'mcp-session-gone-status',
  side: 'server',
  summary: 'A request in a session that has ended gets 404.',
  fix: 'Answer 404, which is what tells a client to initialize again.',
};

const NOT_RENEWED: Rule = {
  ...BASE,
  number: 24,
  id: 'mcp-session-not-renewed',
  side: 'client',
  summary: 'After a 404 for its session, a client initializes again without the old id.',
  fix: `On 404, drop the ${SESSION_HEADER} and send a new initialize.`,
};

export const SESSION_ENDS: McpRuleSet = {
  rules: [GONE_STATUS, NOT_RENEWED],
  create({ report, traffic }) {
    /** By session id: the DELETE that was granted, or the first POST that got 404. */
    const ends = new BoundedMap<Exchange>(MAX_REMEMBERED);
    /** By session id, once it has served a request: the last refusal since then. */
    const refusals = new BoundedMap<{ last?: Refusal }>(MAX_REMEMBERED);

    /** Whether this exchange, with those before it, shows that the server no longer knows the session. */
    function showsLoss(exchange: Exchange, id: string): boolean {
      if (isSuccess(exchange)) refusals.set(id, {});
      // A raw request may have got its 400 for any number of reasons.
      const refusal = exchange.isRaw && statusOf(exchange) === 400 ? undefined : refusalIn(exchange);
      if (!refusal) return false;
      const served = refusals.get(id);
      const isConfirmed = served?.last !== undefined && confirmsRefusal(exchange, served.last);
      if (served && exchange.call?.method !== 'ping') served.last = refusal;
      return refusal.isConclusive || isConfirmed;
    }

    function checkServer(exchange: Exchange, end: Exchange | undefined, isLost: boolean): void {
      const { call, lastRow: row } = exchange;
      const status = statusOf(exchange);
      if (call?.method === 'initialize') return;
      const wasDeleted = end?.request.method === 'DELETE' && exchange.request.at > end.response!.at;
      const place = requestPlace(exchange, 'server');
      if (status === 400 && (isLost || (wasDeleted && refusalIn(exchange))))
        report(GONE_STATUS, 'An unknown session got 400, where 404 is required.', { ...place, row });
      else if (wasDeleted && call?.hasResult)
        report(GONE_STATUS, `A session that was deleted got ${status}, where 404 is required.`, place);
    }

    function checkClient(exchange: Exchange, end: Exchange): void {
      const { call, request } = exchange;
      const place = requestPlace(exchange, 'client');
      const since = request.at - end.response!.at;
      if (call?.method === 'initialize' && since > 0)
        report(
          NOT_RENEWED,
          'The new initialize carries the id of the session that is gone.',
          place,
          AT_HEADER,
        );
      // A second 404 shows that the first was not a temporary failure.
      else if (call && since > IN_FLIGHT_MS && statusOf(exchange) === 404)
        report(
          NOT_RENEWED,
          'The client goes on using a session for which it has had a 404.',
          place,
          AT_HEADER,
        );
    }

    return {
      response({ request, response }) {
        // A server may give the same id out again.
        const issued = sessionIn(response?.headers);
        if (issued !== undefined && sessionIn(request.headers) === undefined) ends.delete(issued);
      },
      closed(exchange) {
        const { request, call } = exchange;
        const id = sessionIn(request.headers);
        if (id === undefined || !traffic.isAtEndpoint(exchange) || (call && isStatelessCall(call))) return;
        const end = ends.get(id);
        const isGone = showsLoss(exchange, id);
        checkServer(exchange, end, isGone);
        if (end?.request.method === 'POST' && request.method === 'POST') checkClient(exchange, end);
        const isLost = request.method === 'POST' && statusOf(exchange) === 404 && isGone;
        if (!end && (isLost || (request.method === 'DELETE' && isSuccess(exchange)))) ends.set(id, exchange);
      },
    };
  },
};
