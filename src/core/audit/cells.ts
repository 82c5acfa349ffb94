/** One endpoint's column in the comparison, from its traffic and from what an audit concluded. */
import { headerValue } from '../capture/headers';
import type { Identity } from '../capture/records';
import { transportName } from '../model/phrases';
import { inferred, measured, notObservable, type Verdict } from './auditee';
import { NO_SIGN_IN } from './binding';
import { COMPARISON, type Aspect } from './comparison';
import { SAFE, STICKY } from './routing';
import { seenIn, type Traffic } from './traffic';

export interface Evidence {
  identity: Identity;
  traffic: Traffic;
  concluded: (topic: string) => Verdict | undefined;
}

const UNAUDITED = notObservable('It takes an audit.');
const COLUMNS: Partial<Record<Identity['transport'], number>> = { 'http+sse': 0, websocket: 1 };

const saw = (text: string, exchanges: number[]): Verdict =>
  (exchanges.length > 0 ? measured : inferred)(text, '', exchanges);
const usual = (aspect: Aspect, { transport }: Identity): string =>
  COMPARISON[aspect][COLUMNS[transport] ?? 2]!;

/** Without an audit, it goes by the transport and by whether a session was seen. */
function routingByTraffic({ identity: { protocol, transport, version }, traffic }: Evidence): Verdict {
  const { carrier, withSession, answered } = traffic;
  if (transport === 'stdio')
    return inferred('no routing', 'Each client starts a process of its own.', seenIn(carrier));
  if (protocol === 'a2a')
    return inferred(STICKY, 'Tasks are state, so that holds unless the replicas share a task store.');
  if (withSession)
    return inferred(
      STICKY,
      'The server issues sessions, so that holds unless its replicas share them.',
      seenIn(withSession),
    );
  if (carrier && version < '2026')
    return inferred(
      STICKY,
      `The ${transport === 'websocket' ? 'socket' : 'stream'} is the session.`,
      seenIn(carrier),
    );
  return answered
    ? inferred(SAFE, 'Requests were answered with no session id.', seenIn(answered))
    : UNAUDITED;
}

export function routingOf(evidence: Evidence): Verdict {
  const routing = evidence.concluded('routing') ?? routingByTraffic(evidence);
  const { asking, withSession, carrier } = evidence.traffic;
  // No probe can bring that about, since it takes a tool call.
  return routing.answer === SAFE && asking && !withSession && !carrier
    ? inferred(
        STICKY,
        'It has no session, but made a request of its own, whose answer must reach the replica that waits for it.',
        seenIn(asking),
      )
    : routing;
}

function direction({ identity, traffic: { carrier, listening, stream, answered } }: Evidence): Verdict {
  if (carrier) return saw(usual('Direction', identity), seenIn(carrier));
  if (listening && identity.protocol === 'mcp')
    return saw('Requests and replies, and a GET stream for the server to speak on', seenIn(listening));
  return stream
    ? saw('A request, and a reply that streams', seenIn(stream))
    : saw('A request and a reply; none has streamed', seenIn(answered));
}

function state({ identity, traffic: { withSession, carrier }, concluded }: Evidence): Verdict {
  const stateless = concluded('stateless');
  const cold = stateless?.exchanges ?? [];
  if (withSession)
    return saw(stateless?.answer === 'yes' ? 'Sessions, though none is demanded' : 'Sessions', [
      ...seenIn(withSession),
      ...cold,
    ]);
  const isLegacy = identity.protocol === 'mcp' && identity.version < '2026';
  if (stateless?.answer === 'yes' && !(carrier && isLegacy))
    return saw(
      identity.protocol === 'a2a' ? 'Tasks; no handshake or session' : 'No handshake or session',
      cold,
    );
  if (carrier && isLegacy)
    return (stateless?.answer === 'no' ? measured : inferred)(usual('Server state', identity), '', [
      ...seenIn(carrier),
      ...cold,
    ]);
  if (stateless?.answer === 'no') return saw('It refuses a request that stands alone', cold);
  return inferred(identity.protocol === 'a2a' ? 'Tasks' : 'No session was seen', '');
}

function authentication({ identity, concluded }: Evidence): Verdict {
  const [signIn = UNAUDITED, binding] = [concluded('sign-in'), concluded('binding')];
  if (signIn.basis === 'not observable') return signIn;
  const exchanges = [...new Set([...signIn.exchanges, ...(binding?.exchanges ?? [])])];
  if (signIn.answer === NO_SIGN_IN && binding?.answer === 'no sign-in') return saw('None', exchanges);
  const manner =
    identity.transport === 'websocket'
      ? 'Per connection'
      : binding?.answer === 'no'
        ? 'Not tied to the session or task'
        : 'Per request';
  return saw(signIn.answer === 'optional' ? `${manner}, and optional` : manner, exchanges);
}

function resumability({ identity, traffic: { withEventIds, stream } }: Evidence): Verdict {
  if (identity.protocol === 'a2a')
    return inferred('Subscribe to the task again; missed events are not replayed', '');
  if (identity.transport !== 'streamable-http') return inferred('None', '');
  if (identity.version >= '2026') return inferred('None: send again, or use a task', '');
  if (withEventIds) return saw('Its events have ids to resume from', seenIn(withEventIds));
  return stream
    ? saw('None: its events have no ids', seenIn(stream))
    : notObservable('No reply has streamed.');
}

function proxies({ identity, traffic: { stream } }: Evidence): Verdict {
  const needs = usual('Needs of proxies', identity);
  if (!stream || stream.vantage.blindSpots.includes('unexposed-headers')) return inferred(needs, '');
  const asks = headerValue(stream.response?.headers, 'x-accel-buffering') === 'no';
  return saw(`${needs}. It ${asks ? 'sends' : 'does not send'} X-Accel-Buffering: no`, seenIn(stream));
}

const WEAKNESSES: Record<string, string> = {
  'binding no': 'usable by others than its owner',
  'binding no sign-in': 'no sign-in',
  'session-ids guessable': 'guessable session ids',
  'session-ids exposed': 'a session id in the URL',
  'origin no': 'any Origin is served',
};

function surface({ concluded, traffic }: Evidence): Verdict {
  const probed = ['binding', 'session-ids', 'origin'].flatMap((topic) => {
    const verdict = concluded(topic);
    return verdict ? [{ ...verdict, weakness: WEAKNESSES[`${topic} ${verdict.answer}`] }] : [];
  });
  const weak = probed.filter(({ weakness }) => weakness);
  if (weak.length > 0)
    return saw(
      `Found: ${weak.map(({ weakness }) => weakness).join('; ')}`,
      weak.flatMap(({ exchanges }) => exchanges),
    );
  const unseen = probed.find(({ basis }) => basis === 'not observable');
  if (probed.length > 0)
    return (
      unseen ??
      saw(
        'The probes found nothing',
        probed.flatMap(({ exchanges }) => exchanges),
      )
    );
  return traffic.carrier?.sse.endpoint?.includes('?')
    ? saw('A session id in the URL', seenIn(traffic.carrier))
    : UNAUDITED;
}

function standing(protocol: Identity['protocol'], identity: Identity): Verdict {
  if (identity.protocol !== protocol) return inferred('Does not apply', '');
  const general =
    protocol === 'mcp'
      ? usual('Standing in MCP', identity)
      : identity.transport === 'websocket'
        ? 'A draft custom binding'
        : 'A core binding';
  return inferred(
    `${general}; it speaks ${identity.version} over ${transportName(identity).replace(/ \(.*/, '')}`,
    '',
  );
}

const ON_STDIO: Record<Aspect, string> = {
  Direction: 'Both ways, on two pipes',
  'Connection model': 'A process for each client',
  'Server state': 'The process',
  'Load balancing': 'Does not apply',
  Scaling: 'Does not apply',
  Authentication: 'None: it runs as whoever starts it',
  Resumability: 'None',
  'Needs of proxies': 'Does not apply',
  'Security surface': 'The command and its environment',
  'Standing in MCP': 'A standard transport',
  'Standing in A2A': 'No binding',
  'Best for': 'Local tools',
};

export function cellOf(aspect: Aspect, evidence: Evidence): Verdict {
  const { identity, traffic } = evidence;
  if (identity.transport === 'stdio') return inferred(ON_STDIO[aspect], '');
  const routing = routingOf(evidence);
  switch (aspect) {
    case 'Direction':
      return direction(evidence);
    case 'Connection model':
      return saw(usual(aspect, identity), seenIn(traffic.carrier ?? traffic.answered));
    case 'Server state':
      return state(evidence);
    case 'Load balancing':
      return routing;
    case 'Scaling':
      if (routing.basis === 'not observable') return routing;
      return inferred(
        routing.answer === SAFE ? 'Add replicas freely' : 'A replica’s restart loses the state that it keeps',
        '',
      );
    case 'Authentication':
      return authentication(evidence);
    case 'Resumability':
      return resumability(evidence);
    case 'Needs of proxies':
      return proxies(evidence);
    case 'Security surface':
      return surface(evidence);
    case 'Standing in MCP':
      return standing('mcp', identity);
    case 'Standing in A2A':
      return standing('a2a', identity);
    case 'Best for':
      return inferred(usual(aspect, identity), '');
  }
}
