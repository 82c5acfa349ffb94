/** How an audit gets in on each of MCP's transports. */
import type { Answer, Probe, Prober } from '../../audit/prober';
import type { AuditTarget, Connected } from '../../audit/target';
import { sessionIn } from '../../capture/headers';
import type { Header, Pins } from '../../capture/records';
import { httpUrl } from '../../net/address';
import { randomId } from '../../net/random-id';
import { MODERN_REVISION } from '../revisions';
import { ProbeRequests } from './requests';

interface Facts {
  version: string;
  /** The harmless method. */
  question: string;
  pins: Pins;
  address: URL;
  /** The one that the connection's own socket offered. */
  subprotocol?: string | undefined;
}

type Way = Pick<AuditTarget, 'connect' | 'askAlone' | 'askInSession'>;

const MAX_ENDINGS = 5;
const INITIALIZED = 'notifications/initialized';

const askingAfter =
  (connect: Way['connect'], otherwise: Way['askAlone']): Way['askInSession'] =>
  async (prober, probe) => {
    const { handle } = await connect(prober, probe);
    if (!handle) return otherwise(prober, probe);
    return handle.reuse(probe).finally(() => handle.release?.());
  };

export function overStreamable({ version, question }: Facts): Way {
  const post = async (prober: Prober, probe: Probe, method: string, session?: string): Promise<Answer> =>
    prober.ask(probe, new ProbeRequests(version, prober).post(probe.url, method, session));
  const askAlone: Way['askAlone'] = (prober, probe) => post(prober, probe, question);
  if (version === MODERN_REVISION) return { connect: askAlone, askAlone, askInSession: askAlone };

  async function connect(prober: Prober, probe: Probe): Promise<Connected> {
    const hello = await post(prober, probe, 'initialize');
    const id = sessionIn(hello.exchange.response?.headers);
    if (hello.outcome !== 'accepted' || id === undefined) return hello;
    const headers = new ProbeRequests(version, prober).sessionHeaders(id);
    const ending = { method: 'DELETE', url: probe.url, headers, protocol: 'mcp' as const };
    // A stop in between must not leave the session open.
    await post(prober, probe, INITIALIZED, id).catch(() => {});
    return {
      ...hello,
      handle: {
        id,
        reuse: (again) => post(prober, again, question, id),
        imitate: (again) => post(prober, again, question, randomId()),
        async release() {
          // Behind a balancer, only one replica knows it.
          for (let tries = 0; tries < MAX_ENDINGS; tries++) {
            const { exchange } = await prober.ask({ ...probe, purpose: 'end our session' }, ending);
            if (![400, 404].includes(exchange.response?.status ?? 0)) return;
          }
          prober.live.note('session left open', 'The server refused to end one of the audit’s sessions.');
        },
      },
    };
  }
  return { connect, askAlone, askInSession: askingAfter(connect, askAlone) };
}

export function overSse({ version, question, pins, address }: Facts): Way {
  /** On the probe's own host, and with its own credential where the server copied ours into the query. */
  function placed(endpoint: URL, { url }: Probe): string {
    const [source, target] = [
      new URL(url),
      new URL(
        `${pins.keepsPrefix ? '.' : ''}${endpoint.pathname.replace(/^\/+/, '/')}${endpoint.search}`,
        url,
      ),
    ];
    for (const [name, value] of address.searchParams) {
      if (target.searchParams.get(name) !== value || source.searchParams.get(name) === value) continue;
      if (source.searchParams.has(name)) target.searchParams.set(name, source.searchParams.get(name)!);
      else target.searchParams.delete(name);
    }
    return target.href;
  }

  async function connect(prober: Prober, probe: Probe): Promise<Connected> {
    const headers: Header[] = [['Accept', 'text/event-stream']];
    const stream = prober.send(probe, { method: 'GET', url: probe.url, headers, protocol: 'mcp' });
    const opened = await prober.answerTo(
      stream,
      stream.when(({ sse }) => sse.endpoint !== undefined),
    );
    const named = opened.exchange.sse.endpoint;
    const endpoint = named === undefined ? undefined : httpUrl(named, opened.exchange.request.url);
    const release = async (): Promise<void> => stream.close('the probe is over');
    if (!endpoint) return (await release(), opened);

    const isElsewhere = (again: Probe): boolean =>
      new URL(again.url).origin === address.origin &&
      endpoint.origin !== address.origin &&
      prober.live.trusts(endpoint.href);
    const post = (again: Probe, method: string): Promise<Answer> =>
      prober.ask(
        again,
        new ProbeRequests(version, prober).via(
          stream,
          isElsewhere(again) ? endpoint.href : placed(endpoint, again),
          method,
        ),
      );
    const hello = await post(probe, 'initialize');
    if (hello.outcome !== 'accepted') return (await release(), hello);
    await post(probe, INITIALIZED);
    const id = endpoint.pathname + endpoint.search;
    return { ...hello, handle: { id, isInUrl: true, reuse: (again) => post(again, question), release } };
  }
  const { askAlone } = overStreamable({ version, question, pins, address });
  return { connect, askAlone, askInSession: askingAfter(connect, askAlone) };
}

export function overSocket({ version, question, subprotocol }: Facts): Way {
  const talking =
    (...methods: string[]): Way['askAlone'] =>
    (prober, probe) => {
      const headers: Header[] = subprotocol ? [['Sec-WebSocket-Protocol', subprotocol]] : [];
      return prober.onSocket(
        probe,
        { method: 'GET', url: probe.url, headers, protocol: 'mcp' },
        async (socket) => {
          let answer: Answer | undefined;
          for (const method of methods) {
            answer = await prober.ask(
              probe,
              new ProbeRequests(version, prober).via(socket, probe.url, method),
            );
            if (answer.outcome !== 'accepted' && method !== INITIALIZED) break;
          }
          return answer!;
        },
      );
    };
  const askAlone = talking(question);
  if (version === MODERN_REVISION) return { connect: askAlone, askAlone, askInSession: askAlone };
  return {
    connect: talking('initialize'),
    askAlone,
    askInSession: talking('initialize', INITIALIZED, question),
  };
}
