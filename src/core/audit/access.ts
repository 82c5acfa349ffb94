/** What the user's own traffic shows of a sign-in. That includes tool calls, which no probe may make. */
import { accessStatus } from '../capture/headers';
import type { Connection } from '../model/connection';
import { statusLine, type Exchange } from '../model/exchanges/exchange';
import { grpcFor } from '../model/exchanges/grpc';
import type { Model } from '../model/model';
import { identifiesUser } from '../net/credentials';
import { measured, notObservable, type Sources, type Verdict } from './verdict';

export const NO_SIGN_IN = 'none';
export const PARTIAL_SIGN_IN = 'for some requests';

export interface Access {
  /** The first request that got 401, or else 403. */
  denied: Exchange | undefined;
  /** The first tool call or message that completed with no credential in its headers. */
  anonymousWork: Exchange | undefined;
}

const isAnonymous = ({ request }: Exchange): boolean => !request.headers.some(identifiesUser);

function didWork({ operation, call }: Exchange): boolean {
  const isWork = call?.method === 'tools/call' || call?.params.get('message').exists === true;
  return isWork && operation?.state === 'completed';
}

const counts = ({ request, interference }: Exchange): boolean =>
  !interference?.alteration && request.probe === undefined;

/**
 * Returns a lookup that holds until the next record. Earlier connections to the same address count too, since a refusal
 * is often why the user connected again.
 */
export function accessIn({ exchanges, connections }: Model): (connection: Connection) => Access {
  const firstDenied = new Map<string, Exchange>();
  for (const exchange of [...exchanges.denied].filter(counts).sort((a, b) => b.firstRow - a.firstRow)) {
    const { serves, record } = connections.get(exchange.request.connection)!;
    const status = accessStatus(exchange);
    if (serves === undefined && (status === 401 || !exchange.isDetection))
      firstDenied.set(`${status} ${exchange.request.protocol} ${record.address}`, exchange);
  }
  return ({ id, identity, record }) => {
    const withStatus = (status: number): Exchange | undefined =>
      firstDenied.get(`${status} ${identity?.protocol} ${record.address}`);
    const isAnonymousWork = (exchange: Exchange): boolean =>
      counts(exchange) &&
      exchange.request.protocol === identity?.protocol &&
      didWork(exchange) &&
      [exchange, exchange.carrier ?? exchange].every(isAnonymous);
    return {
      denied: withStatus(401) ?? withStatus(403),
      anonymousWork: exchanges.of(id).find(isAnonymousWork),
    };
  };
}

export const denialText = (denied: Exchange): string =>
  `${denied.call?.method ?? `a ${denied.request.method}`} got ${grpcFor(denied.request)?.statusName(denied) ?? statusLine(denied)}`;

/** The probes only list and read. So where they needed no credential, a request that was denied overrules them. */
export function despiteProbes(served: string, denied: Exchange, probes: Sources[number]): Verdict {
  const reason = `${served}, but ${denialText(denied)}.`;
  return accessStatus(denied) === 401
    ? measured(PARTIAL_SIGN_IN, reason, probes, denied)
    : notObservable(reason, probes, denied);
}
