/** https://modelcontextprotocol.io/specification/2026-07-28/changelog and, for the dates, …/deprecated */
import type { Observations } from '../../audit/report/assessment';
import type { Migration, Obstacle } from '../../audit/report';
import type { Exchange } from '../../model/exchanges/exchange';
import { MODERN_REVISION } from '../revisions';
import { specLink } from '../spec-links';

const A_YEAR_ON = 'The first revision released on or after 2027-07-28';
const STREAMABLE = 'basic/transports/streamable-http';

interface Signs extends Observations {
  rowsOf: (exchanges: number[]) => number[];
  /** The rows in which the server used any of these methods. */
  used: (...methods: string[]) => number[];
  /** The row in which the server described itself, if that declares the capability at this path. */
  declared: (...path: string[]) => number[];
}

interface Change extends Omit<Obstacle, 'basis' | 'rows' | 'spec'> {
  page: string;
  /** The rows that show it. `suspected` is for what only a tool call would show. */
  shownBy(signs: Signs): number[] | 'suspected' | false;
}

const rowOf = (exchange: Exchange | undefined): number[] => (exchange ? [exchange.firstRow] : []);

const CHANGES: Change[] = [
  {
    id: 'http-sse',
    obstacle: 'It uses the HTTP+SSE transport.',
    remedy:
      'Serve Streamable HTTP on one endpoint. Keep the two HTTP+SSE endpoints beside it only while old clients need them.',
    standing: 'deprecated',
    earliestRemoval:
      'Three months after SEP-2596 became Final, which it had by 2026-06-03. So from September 2026, and not July 2027 as is often quoted',
    page: 'deprecated',
    shownBy: ({ identity, traffic }) => identity.transport === 'http+sse' && rowOf(traffic.carrier),
  },
  {
    id: 'websocket',
    obstacle: 'It uses WebSocket, which no revision defines, so most clients cannot reach it.',
    remedy: 'Serve Streamable HTTP too.',
    standing: 'custom',
    page: STREAMABLE,
    shownBy: ({ identity, traffic }) => identity.transport === 'websocket' && rowOf(traffic.carrier),
  },
  {
    id: 'handshake',
    obstacle: 'It opens with initialize.',
    remedy:
      'Add server/discover, and read the version and the client’s capabilities from each request’s _meta.',
    standing: 'removed',
    page: 'basic/versioning',
    shownBy: ({ declared, concluded, rowsOf }) => [
      ...declared(),
      ...rowsOf(concluded('modern')?.exchanges ?? []),
    ],
  },
  {
    id: 'sessions',
    obstacle: 'It keeps a session for each client.',
    remedy:
      'Return an explicit handle for whatever must last between calls, take it back as an argument, and check it against the caller.',
    standing: 'removed',
    page: 'server/tools#stateful-tools',
    shownBy: ({ identity, traffic }) =>
      identity.transport !== 'stdio' && rowOf(traffic.withSession ?? traffic.carrier),
  },
  {
    id: 'server-requests',
    obstacle: 'To ask for input, sampling or roots, a tool sends a request to the client.',
    remedy:
      'Return an input_required result, and take the answers in the client’s next round. Carry what you must remember in requestState.',
    standing: 'removed',
    page: 'basic/patterns/mrtr',
    shownBy({ used }) {
      const rows = used('elicitation/create', 'sampling/createMessage', 'roots/list');
      return rows.length > 0 ? rows : 'suspected';
    },
  },
  {
    id: 'subscriptions',
    obstacle: 'It sends list_changed notifications without a subscription, or uses resources/subscribe.',
    remedy: 'Serve subscriptions/listen, and send only the kinds of change that it names.',
    standing: 'removed',
    page: 'basic/patterns/subscriptions',
    shownBy: ({ declared }) => [
      ...['tools', 'resources', 'prompts'].flatMap((kind) => declared(kind, 'listChanged')),
      ...declared('resources', 'subscribe'),
    ],
  },
  {
    id: 'get-stream',
    obstacle: 'It offers a GET stream.',
    remedy: 'Answer GET with 405, and send a call’s notifications on that call’s own stream.',
    standing: 'removed',
    page: STREAMABLE,
    shownBy: ({ traffic }) => !traffic.carrier && rowOf(traffic.listening),
  },
  {
    id: 'resumption',
    obstacle: 'Its streams can be resumed by Last-Event-ID.',
    remedy: 'Make calls safe to send again, and run long ones as tasks.',
    standing: 'removed',
    page: STREAMABLE,
    shownBy: ({ traffic }) => !traffic.carrier && rowOf(traffic.withEventIds),
  },
  {
    id: 'core-tasks',
    obstacle: 'It uses the experimental tasks of 2025-11-25.',
    remedy:
      'Move to the tasks extension: the outcome comes in tasks/get, answers go by tasks/update, and there is no tasks/list.',
    standing: 'removed',
    page: 'changelog#major-changes',
    shownBy: ({ declared }) => declared('tasks'),
  },
  {
    id: 'ping',
    obstacle: 'It pings the client.',
    remedy: 'Keep streams alive with SSE comments instead.',
    standing: 'removed',
    page: 'changelog#major-changes',
    shownBy: ({ used }) => used('ping'),
  },
  {
    id: 'result-members',
    obstacle: 'Its results follow an older schema.',
    remedy:
      'Add resultType to every result, and ttlMs and cacheScope to lists and reads. Report a missing resource as -32602.',
    standing: 'required',
    page: 'server/utilities/caching',
    shownBy: ({ declared }) => declared(),
  },
  {
    id: 'mirrored-headers',
    obstacle: 'Requests will carry Mcp-Method, Mcp-Name and Mcp-Param-* headers.',
    remedy: 'Check them against the body, allow them in CORS, and take a closed response as a cancel.',
    standing: 'required',
    page: STREAMABLE,
    shownBy: ({ identity, declared }) => identity.transport !== 'stdio' && declared(),
  },
  {
    id: 'logging',
    obstacle: 'It sends log messages to the client.',
    remedy:
      'Log to stderr or through OpenTelemetry. Until then, log only for a request whose _meta sets a level: logging/setLevel is gone.',
    standing: 'deprecated',
    earliestRemoval: A_YEAR_ON,
    page: 'deprecated',
    shownBy: ({ declared, used }) => [...declared('logging'), ...used('notifications/message')],
  },
  {
    id: 'sampling',
    obstacle: 'It asks the client for sampling.',
    remedy: 'Call a model provider’s API yourself.',
    standing: 'deprecated',
    earliestRemoval: A_YEAR_ON,
    page: 'deprecated',
    shownBy: ({ used }) => used('sampling/createMessage'),
  },
  {
    id: 'roots',
    obstacle: 'It asks the client for roots.',
    remedy: 'Take folders and files as arguments, resource URIs or configuration.',
    standing: 'deprecated',
    earliestRemoval: A_YEAR_ON,
    page: 'deprecated',
    shownBy: ({ used }) => used('roots/list'),
  },
];

export const mcpMigration: Migration = (observations, rowsOf) => {
  const { identity, traffic, concluded } = observations;
  const { fromServer, serverInfo } = traffic;
  // A server may speak both eras, and have been pinned to the older.
  const isModern = identity.version === MODERN_REVISION || concluded('modern')?.answer === 'yes';
  const signs: Signs = {
    ...observations,
    rowsOf,
    used: (...methods) => methods.flatMap((method) => fromServer.get(method) ?? []),
    declared: (...path) =>
      serverInfo &&
      (path.length === 0 || path.reduce((json, key) => json.get(key), serverInfo.capabilities).value)
        ? [serverInfo.row]
        : [],
  };
  return CHANGES.flatMap((change): Obstacle[] => {
    const { id, obstacle, remedy, standing, earliestRemoval, page } = change;
    if (isModern && (standing === 'removed' || standing === 'required')) return [];
    const shown = change.shownBy(signs);
    if (!shown || shown.length === 0) return [];
    const seen =
      shown === 'suspected'
        ? { basis: 'not observable' as const, rows: [] }
        : { basis: 'measured' as const, rows: [...new Set(shown)] };
    return [{ id, obstacle, remedy, standing, earliestRemoval, spec: specLink(page), ...seen }];
  });
};
