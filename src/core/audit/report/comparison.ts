/** The three transports in general, whatever the server. */
export const COMPARED = ['HTTP+SSE', 'WebSocket', 'Streamable HTTP'] as const;

export const COMPARISON = {
  Direction: [
    'To the client on one stream; to the server by separate POSTs',
    'Both ways on one socket',
    'A request, and a reply that may stream',
  ],
  'Connection model': [
    'A long-lived GET for each client, and a POST for each message',
    'One long-lived socket for each client',
    'A POST for each message, open only while it is answered',
  ],
  'Server state': [
    'The open stream is the session',
    'The socket is the session',
    'None in 2026-07-28; optional sessions before',
  ],
  'Load balancing': [
    'Sticky: each POST must reach the stream’s replica',
    'By connection: a socket stays with its replica',
    'Round-robin, unless sessions are kept in one replica',
  ],
  Scaling: [
    'By open streams; a restart ends every session',
    'By open sockets; a restart ends every session',
    'By requests; suits serverless hosts',
  ],
  Authentication: [
    'Per request, if the POSTs are checked too',
    'Per connection, at the upgrade',
    'Per request',
  ],
  Resumability: ['None', 'None', 'By Last-Event-ID in 2025; in 2026-07-28, send again or use a task'],
  'Needs of proxies': [
    'No buffering, long idle timeouts, affinity',
    'Upgrade support, long idle timeouts',
    'No buffering of streamed replies',
  ],
  'Security surface': [
    'A session id in the URL; DNS rebinding',
    'No CORS, so any site can connect unless Origin is checked; a token outlives its check',
    'DNS rebinding; before 2026-07-28, a session id that can be stolen',
  ],
  'Standing in MCP': [
    'Deprecated since 2025-03-26, and may be removed',
    'A custom transport, in no revision',
    'The standard',
  ],
  'Standing in A2A': [
    'No binding',
    'A draft custom binding',
    'Not by that name, but JSON-RPC and HTTP+JSON work this way',
  ],
  'Best for': [
    'Old clients that know nothing else',
    'Chatty traffic where you own both ends',
    'Any remote server',
  ],
} satisfies Record<string, [string, string, string]>;

export type Aspect = keyof typeof COMPARISON;
