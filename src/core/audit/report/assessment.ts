/** Assesses one endpoint on each aspect of the transport table, from its traffic and from any audit. */
import { accessStatus, headerValue } from '../../capture/headers';
import type { Conclusion, Identity } from '../../capture/records';
import { REQUEST_HEADERS, UNEXPOSED_HEADERS } from '../../model/checks/evidence';
import { shortTransportName } from '../../model/phrases';
import { denialText, despiteProbes, NO_SIGN_IN, PARTIAL_SIGN_IN } from '../access';
import { SAFE, STICKY } from '../steps/routing';
import { inferred, measured, notObservable, type Sources, type Verdict } from '../verdict';
import { COMPARISON, type Aspect } from './comparison';
import type { Traffic } from './traffic';

export interface Observations {
  identity: Identity;
  traffic: Traffic;
  concluded: (topic: string) => Verdict | undefined;
}

const UNAUDITED = notObservable('Run an audit to find out.');
const COLUMNS: Partial<Record<Identity['transport'], number>> = { 'http+sse': 0, websocket: 1 };

/** A cell of the table. It is measured if any exchange shows it, and otherwise inferred. */
function cell(text: string, ...sources: Sources): Verdict {
  const verdict = measured(text, '', ...sources);
  return verdict.exchanges.length > 0 ? verdict : inferred(text, '');
}

const usual = (aspect: Aspect, { transport }: Identity): string =>
  COMPARISON[aspect][COLUMNS[transport] ?? 2]!;

/** An audit's conclusions, corrected by the user's traffic, which may have gone on since. */
export function revised(conclusions: Conclusion[], { denied, withTask }: Traffic): Observations['concluded'] {
  return (topic) => {
    const verdict = conclusions.find((conclusion) => conclusion.topic === topic);
    if (denied && topic === 'sign-in' && verdict?.answer === NO_SIGN_IN)
      return despiteProbes('The probes needed no credential', denied, verdict.exchanges);
    if (denied && verdict?.answer === 'no sign-in')
      return notObservable(`Since the audit, ${denialText(denied)}. Audit again.`, denied);
    if (withTask && verdict?.answer === 'nothing to steal')
      return notObservable(`${verdict.reason} But it keeps tasks, which are not probed.`, withTask);
    return verdict;
  };
}

/** Without an audit, routing is inferred from the transport and from whether a session was seen. */
function routingByTraffic({ identity: { protocol, transport, version }, traffic }: Observations): Verdict {
  const { carrier, withSession, answered } = traffic;
  if (transport === 'stdio')
    return inferred(
      'stdio has no load balancing to check',
      'Each client starts a process of its own.',
      carrier,
    );
  if (protocol === 'a2a')
    return inferred(
      STICKY,
      'An agent keeps tasks, so it needs sticky routing unless its replicas share a task store.',
    );
  if (withSession)
    return inferred(
      STICKY,
      'The server issues sessions, so it needs sticky routing unless its replicas share them.',
      withSession,
    );
  if (carrier && version < '2026')
    return inferred(
      STICKY,
      `The ${transport === 'websocket' ? 'socket' : 'stream'} is the session.`,
      carrier,
    );
  if (answered && !REQUEST_HEADERS.isMet(answered))
    return notObservable('The file holds no headers, and so no session ids.');
  return answered ? inferred(SAFE, 'Requests were answered with no session id.', answered) : UNAUDITED;
}

export function routingOf(observations: Observations): Verdict {
  const routing = observations.concluded('routing') ?? routingByTraffic(observations);
  const { asking, withSession, withTask, carrier } = observations.traffic;
  // Only a tool call leads to a task or to a request from the server, so no probe can show either.
  if (routing.answer === SAFE && withTask && observations.identity.protocol === 'mcp')
    return inferred(
      STICKY,
      'It keeps tasks, so it needs sticky routing unless its replicas share a task store.',
      withTask,
    );
  return routing.answer === SAFE && asking && !withSession && !carrier
    ? inferred(
        STICKY,
        'It has no session, but made a request of its own, whose answer must reach the replica that waits for it.',
        asking,
      )
    : routing;
}

function direction({ identity, traffic: { carrier, listening, stream, answered } }: Observations): Verdict {
  if (carrier) return cell(usual('Direction', identity), carrier);
  if (listening && identity.protocol === 'mcp')
    return cell('Requests and replies, and a GET stream for the server’s own messages', listening);
  return stream
    ? cell('A request, and a reply that streams', stream)
    : cell('A request and a reply; none has streamed', answered);
}

function state({ identity, traffic: { withSession, withTask, carrier }, concluded }: Observations): Verdict {
  const stateless = concluded('stateless');
  const probes = stateless?.exchanges ?? [];
  if (withSession)
    return cell(
      stateless?.answer === 'yes' ? 'Sessions, though none is demanded' : 'Sessions',
      withSession,
      probes,
    );
  const hasTasks = identity.protocol === 'a2a' || withTask !== undefined;
  const isLegacy = identity.protocol === 'mcp' && identity.version < '2026';
  if (stateless?.answer === 'yes' && !(carrier && isLegacy))
    return cell(hasTasks ? 'Tasks; no handshake or session' : 'No handshake or session', probes, withTask);
  if (carrier && isLegacy)
    return (stateless?.answer === 'no' ? measured : inferred)(
      usual('Server state', identity),
      '',
      carrier,
      probes,
    );
  if (stateless?.answer === 'no') return cell('It refuses a request with no handshake or session', probes);
  return cell(hasTasks ? 'Tasks' : 'No session was seen');
}

function authentication({ identity, concluded, traffic: { denied } }: Observations): Verdict {
  const [signIn = UNAUDITED, binding] = [concluded('sign-in'), concluded('binding')];
  if (signIn.basis === 'not observable')
    return denied && accessStatus(denied) === 401
      ? cell(`It has a sign-in: ${denialText(denied)}`, denied)
      : signIn;
  const exchanges = [...new Set([...signIn.exchanges, ...(binding?.exchanges ?? [])])];
  if (signIn.answer === NO_SIGN_IN && binding?.answer === 'no sign-in')
    return { ...signIn, answer: 'None', reason: '', exchanges };
  if (signIn.answer === PARTIAL_SIGN_IN) return cell('For some requests only', exchanges);
  const manner =
    identity.transport === 'websocket'
      ? 'Per connection'
      : binding?.answer === 'no'
        ? 'Not tied to the session or task'
        : 'Per request';
  return cell(signIn.answer === 'optional' ? `${manner}, and optional` : manner, exchanges);
}

function resumability({ identity, traffic: { withEventIds, stream } }: Observations): Verdict {
  if (identity.protocol === 'a2a') return cell('Subscribe to the task again; missed events are not replayed');
  if (identity.transport !== 'streamable-http') return cell('None');
  if (identity.version >= '2026') return cell('None: send again, or use a task');
  if (withEventIds) return cell('Its events have ids to resume from', withEventIds);
  return stream ? cell('None: its events have no ids', stream) : notObservable('No reply has streamed.');
}

function proxies({ identity, traffic: { stream } }: Observations): Verdict {
  const needs = usual('Needs of proxies', identity);
  if (!stream || !REQUEST_HEADERS.isMet(stream) || !UNEXPOSED_HEADERS.isMet(stream)) return cell(needs);
  const asks = headerValue(stream.response?.headers, 'x-accel-buffering') === 'no';
  return cell(`${needs}. It ${asks ? 'sends' : 'does not send'} X-Accel-Buffering: no`, stream);
}

const WEAKNESSES: Record<string, string> = {
  'binding no': 'usable by others than its owner',
  'binding no sign-in': 'no sign-in',
  'session-ids guessable': 'guessable session ids',
  'session-ids exposed': 'a session id in the URL',
  'origin no': 'any Origin is served',
};

function securitySurface({ concluded, traffic }: Observations): Verdict {
  const probed = ['binding', 'session-ids', 'origin'].flatMap((topic) => {
    const verdict = concluded(topic);
    return verdict ? [{ ...verdict, weakness: WEAKNESSES[`${topic} ${verdict.answer}`] }] : [];
  });
  const weak = probed.filter(({ weakness }) => weakness);
  if (weak.length > 0)
    return (weak.every(({ basis }) => basis === 'measured') ? measured : inferred)(
      `Found: ${weak.map(({ weakness }) => weakness).join('; ')}`,
      '',
      weak.flatMap(({ exchanges }) => exchanges),
    );
  const unseen = probed.find(({ basis }) => basis === 'not observable');
  const probes = probed.flatMap(({ exchanges }) => exchanges);
  if (probed.length > 0) return unseen ?? cell('The probes found nothing', probes);
  return traffic.carrier?.sse.endpoint?.includes('?')
    ? cell('A session id in the URL', traffic.carrier)
    : UNAUDITED;
}

function standing(protocol: Identity['protocol'], identity: Identity): Verdict {
  if (identity.protocol !== protocol) return cell('Does not apply');
  const general =
    protocol === 'mcp'
      ? usual('Standing in MCP', identity)
      : identity.transport === 'websocket'
        ? 'A draft custom binding'
        : 'A core binding';
  return cell(`${general}; it speaks ${identity.version} over ${shortTransportName(identity)}`);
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

function scaling(observations: Observations): Verdict {
  const routing = routingOf(observations);
  if (routing.basis === 'not observable') return routing;
  return cell(
    routing.answer === SAFE ? 'Add replicas freely' : 'A replica’s restart loses the state that it keeps',
  );
}

const ASSESSMENTS: Record<Aspect, (observations: Observations) => Verdict> = {
  Direction: direction,
  'Connection model': ({ identity, traffic: { carrier, answered } }) =>
    cell(usual('Connection model', identity), carrier ?? answered),
  'Server state': state,
  'Load balancing': routingOf,
  Scaling: scaling,
  Authentication: authentication,
  Resumability: resumability,
  'Needs of proxies': proxies,
  'Security surface': securitySurface,
  'Standing in MCP': ({ identity }) => standing('mcp', identity),
  'Standing in A2A': ({ identity }) => standing('a2a', identity),
  'Best for': ({ identity }) => cell(usual('Best for', identity)),
};

export const assess = (aspect: Aspect, observations: Observations): Verdict =>
  observations.identity.transport === 'stdio' ? cell(ON_STDIO[aspect]) : ASSESSMENTS[aspect](observations);
