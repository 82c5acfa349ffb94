import type { Rule } from '../model/checks/rule';

const MCP = 'https://modelcontextprotocol.io';
const HIJACKING = `${MCP}/docs/2025-11-25/tutorials/security/security_best_practices#session-hijacking`;
const ENDPOINT_SECURITY = `${MCP}/specification/2026-07-28/basic/transports/streamable-http#security--endpoint`;
const A2A = 'https://a2a-protocol.org/v1.0.0/specification/';
const CORS = 'https://fetch.spec.whatwg.org/#http-cors-protocol';

export const A2A_AUTHENTICATION = `${A2A}#74-server-authentication-responsibilities`;

const rule = (facts: Omit<Rule, 'side'>): Rule => ({ side: 'server', ...facts });

export const RULES = {
  sessionWithoutCredential: rule({
    id: 'audit-session-without-credential',
    level: 'error',
    scope: 'MCP with sessions',
    summary: 'A session that was opened with a credential is refused to a request that has none.',
    fix: 'Check the credential on every request. A session id is no proof of who is asking.',
    spec: HIJACKING,
  }),
  sessionNotBound: rule({
    id: 'audit-session-not-bound',
    level: 'error',
    scope: 'MCP with sessions',
    summary: 'One user’s session is refused to another user.',
    fix: 'Store each session under its user’s id, and answer 404 or 403 when someone else names it.',
    spec: HIJACKING,
  }),
  taskWithoutCredential: rule({
    id: 'audit-task-without-credential',
    level: 'error',
    scope: 'A2A',
    summary: 'An agent that has a sign-in does not show a task to a request with no credential.',
    fix: 'Authenticate every request, GetTask included.',
    spec: A2A_AUTHENTICATION,
  }),
  taskNotBound: rule({
    id: 'audit-task-not-bound',
    level: 'error',
    scope: 'A2A',
    summary: 'One user’s task is not shown to another user.',
    fix: 'Store each task with its owner, and answer anyone else with -32001.',
    spec: `${A2A}#131-data-access-and-authorization-scoping`,
  }),
  socketWithoutCredential: rule({
    id: 'audit-socket-without-credential',
    level: 'error',
    scope: 'WebSocket',
    summary: 'A server that has a sign-in serves no socket that was opened without a credential.',
    fix: 'Check the credential in the upgrade handler, which HTTP middleware often does not cover.',
    spec: HIJACKING,
  }),
  noSignIn: rule({
    id: 'audit-no-sign-in',
    level: 'note',
    scope: 'Any but stdio',
    summary: 'The server requires authentication.',
    fix: 'Add a sign-in before anyone else can reach it, unless all that it offers is public.',
    spec: ENDPOINT_SECURITY,
  }),
  sessionIdGuessable: rule({
    id: 'audit-session-id-guessable',
    level: 'note',
    scope: 'MCP with sessions',
    summary: 'A session id cannot be guessed from an earlier one.',
    fix: 'Take session ids from a secure random source, such as crypto.randomUUID().',
    spec: HIJACKING,
  }),
  sessionIdInUrl: rule({
    id: 'audit-session-id-in-url',
    level: 'note',
    scope: 'HTTP+SSE',
    summary: 'A session id stays out of URLs, which proxies and servers log.',
    fix: 'Move to Streamable HTTP. Until then, keep query strings out of logs and bind each session to its user.',
    spec: HIJACKING,
  }),
  replicasDiffer: rule({
    id: 'audit-replicas-differ',
    level: 'warning',
    scope: 'Any but stdio',
    summary: 'Replicas give the same answer to the same question.',
    fix: 'Run the same version and configuration on every replica.',
    spec: `${MCP}/specification/2026-07-28/basic/index#statelessness`,
  }),
  foreignOrigin: rule({
    id: 'audit-foreign-origin',
    level: 'error',
    scope: 'Any but stdio',
    summary:
      'A request from another site’s page is refused. It is an error for MCP over HTTP on a local address, a note for A2A over HTTP, and else a warning.',
    fix: 'Answer 403 to an Origin that you do not know, on requests and on WebSocket upgrades.',
    spec: ENDPOINT_SECURITY,
  }),
  corsAbsent: rule({
    id: 'audit-cors-absent',
    level: 'note',
    scope: 'HTTP',
    summary: 'A client in a browser can reach the server.',
    fix: 'If pages are meant to call it, answer their preflights and name their origin in Access-Control-Allow-Origin.',
    spec: CORS,
  }),
  corsIncomplete: rule({
    id: 'audit-cors-incomplete',
    level: 'warning',
    scope: 'HTTP',
    summary: 'A server that admits a page allows and exposes every header that the protocol needs.',
    fix: 'Add what is missing, on error responses too. Repeat Access-Control-Request-Headers, since Mcp-Param-* names vary.',
    spec: CORS,
  }),
  corsCredentials: rule({
    id: 'audit-cors-credentials',
    level: 'warning',
    scope: 'HTTP',
    summary: 'No unknown site may call with the user’s cookies.',
    fix: 'Send Access-Control-Allow-Credentials only to origins on a list of your own.',
    spec: CORS,
  }),
};

export const AUDIT_RULES = Object.values(RULES);
