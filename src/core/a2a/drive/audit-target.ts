import type { Answer, Probe, Prober } from '../../audit/prober';
import type { AuditTarget, Connected } from '../../audit/target';
import type { Header, Identity } from '../../capture/records';
import { METHOD_NOT_FOUND, requestText } from '../../framing/json-rpc';
import { asHttp } from '../../net/address';
import { beside } from '../../net/client/advertised-address';
import { randomId } from '../../net/random-id';
import type { Agent } from '../card/interfaces';
import { requirementsOf } from '../card/security-schemes';
import { credentialsFor } from '../credentials';
import { A2A_ERRORS } from '../errors';
import { AUTHENTICATE, SUBPROTOCOL } from '../methods';
import { Session } from './session';

/** An agent that says so has let the caller in. */
function saysNotFound({ error, exchange }: Answer): boolean {
  const isRest = exchange.request.restMethod !== undefined;
  return (
    error?.get('code').number === A2A_ERRORS.TASK_NOT_FOUND.code ||
    (isRest && error !== undefined && exchange.response?.status === 404)
  );
}

/** All that an audit ever asks an agent is to read a task: the user's, or one that does not exist. */
export function a2aAuditTarget(
  session: Session,
  identity: Identity,
  { card, cardUrl }: Agent,
  task: string | undefined,
): AuditTarget {
  const { link, live } = session;
  const question = session.nameOf('get');
  const isSocket = link.transport === 'websocket';

  function getTask(prober: Prober, probe: Probe, id: string): Promise<Answer> {
    const asking = new Session(prober.live, { ...link, endpoint: probe });
    asking.extensions = session.extensions;
    const request = asking.prepare(question, JSON.stringify({ id, historyLength: 0 }), true);
    if (!isSocket) return prober.ask(probe, request);

    const url = new URL(probe.url);
    url.searchParams.set('A2A-Version', '1.0');
    const headers: Header[] = [['Sec-WebSocket-Protocol', live.pins.subprotocol ?? SUBPROTOCOL]];
    return prober.onSocket(
      probe,
      { method: 'GET', url: url.href, headers, protocol: 'a2a' },
      async (carrier) => {
        const credentials = credentialsFor(card, probe.userHeaders);
        const body = requestText(0, AUTHENTICATE, JSON.stringify({ credentials }));
        const signIn =
          Object.keys(credentials).length > 0 && (await prober.ask(probe, { ...request, body, carrier }));
        const isTurnedAway =
          signIn && signIn.outcome !== 'accepted' && signIn.error?.get('code').number !== METHOD_NOT_FOUND;
        return isTurnedAway ? signIn : prober.ask(probe, { ...request, carrier });
      },
    );
  }

  async function askAlone(prober: Prober, probe: Probe): Promise<Answer> {
    const answer = await getTask(prober, probe, randomId());
    return saysNotFound(answer) ? { ...answer, outcome: 'accepted' } : answer;
  }

  const required = requirementsOf(card);
  return {
    identity,
    url: link.endpoint.url,
    noun: 'task',
    keepsState: task !== undefined,
    probeMethod: question,
    firstRequest: `${isSocket ? 'A WebSocket with ws/Authenticate and ' : ''}${question} for a made-up id`,
    clientHeaders: session.prepare(session.nameOf('send'), '{}', false).headers,
    // An empty requirement is how a card says that the sign-in is optional.
    declaresSignIn: required.length > 0 && required.every(({ keys }) => keys.length > 0),
    askAlone,
    askInSession: askAlone,
    connect: async (prober, probe): Promise<Connected> => ({
      ...(await askAlone(prober, probe)),
      handle: task === undefined ? undefined : { id: task, reuse: (again) => getTask(prober, again, task) },
    }),
    async describe(prober, probe) {
      const url = beside(asHttp(cardUrl), new URL(probe.url)).href;
      const headers: Header[] = [['A2A-Version', link.version]];
      const answer = await prober.ask(probe, { method: 'GET', url, headers, protocol: 'a2a' });
      // Not its addresses or its signature, which may well be each replica's own.
      const offer = ['name', 'version', 'capabilities', 'skills'].map(
        (key) => answer.exchange.document?.get(key).text,
      );
      return { ...answer, description: answer.exchange.document && offer.join() };
    },
  };
}
