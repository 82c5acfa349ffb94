import { isCard } from '../../a2a/card/card';
import type { Diagnosis, ProtocolId } from '../../capture/records';
import { causeOf } from '../../model/causes';
import { isSuccess, redirectTarget, type Exchange } from '../../model/exchanges/exchange';
import { channelOf, isCardUrl } from '../../net/address';
import type { Driver } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { STOPPED } from '../../net/client/recovery';
import { diagnoseProbe } from '../../net/diagnosis/no-response';
import { Probes, ProbingStopped, type Probe } from '../../net/transport/probes';
import type { ProtocolLoader } from '../protocols';
import { lookNearby } from './nearby';
import { protocolOf } from './pins';

/** Finds out which protocol the server speaks, or why it cannot be used. */
export async function detect(live: LiveConnection, protocols: ProtocolLoader): Promise<Driver | Diagnosis> {
  const probes = new Probes(live);
  try {
    for (const protocol of protocolsToTry(live, probes)) {
      const found = await (await protocols.load(protocol)).detect(live, probes);
      if (found && 'identity' in found && found.identity.protocol === 'mcp')
        offerFinalAddress(live, probes.made);
      if (found) return found;
    }
  } catch (error) {
    if (!(error instanceof ProbingStopped)) throw error;
    const last = probes.made.at(-1);
    if (!last || live.isClosed) return STOPPED;
    // That a guess at a card went unanswered says less than what the address itself has answered.
    const isGuess = last.exchange.request.purpose === 'agent card' && probes.made.some(isAtEndpoint);
    if (!isGuess || !last.timedOutAfter) return diagnoseProbe(last, live, probes);
  }
  const probe = mostInformative(probes.made, live.address);
  const diagnosis = withPinAdvice(await diagnoseProbe(probe, live, probes), probe, live);
  return { ...diagnosis, ...(await lookNearby(live, probes, probe.exchange, diagnosis)) };
}

const isOrigin = (address: URL): boolean => address.pathname === '/' && !channelOf(address);

/** An agent's address is usually an origin or a card, and an MCP server's has a path. */
export const likelyProtocol = (address: URL): ProtocolId =>
  isOrigin(address) || isCardUrl(address) ? 'a2a' : 'mcp';

function* protocolsToTry(
  { address, pins, credentials }: LiveConnection,
  { made }: Probes,
): Generator<ProtocolId> {
  const pinned = channelOf(address) === 'stdio' ? 'mcp' : (protocolOf(pins) ?? credentials?.protocol);
  if (pinned) return yield pinned;
  if (likelyProtocol(address) === 'a2a') yield 'a2a';
  yield 'mcp';
  // An origin may itself answer a GET with a card.
  const hasCard = made.some(({ exchange: { document } }) => document && isCard(document));
  if (isOrigin(address) ? hasCard : !isCardUrl(address)) yield 'a2a';
}

/** If the server answered, but not in the pinned version or transport, suggests removing the pin. */
function withPinAdvice(diagnosis: Diagnosis, { exchange }: Probe, { pins }: LiveConnection): Diagnosis {
  const pinned = [pins.version, pins.transport, pins.protocol].filter(Boolean).join(' and ');
  const { response } = exchange.carrier ?? exchange;
  if (!pinned || !response || response.status >= 500 || causeOf(exchange)) return diagnosis;
  return {
    ...diagnosis,
    cause: `${diagnosis.cause} You pinned ${pinned}, so nothing else was tried.`,
    action: `Remove the pin to let Wirelens detect it. ${diagnosis.action}`,
    retry: diagnosis.retry ?? {
      label: 'Remove the pin',
      pins: { protocol: undefined, version: undefined, transport: undefined },
    },
  };
}

const isAtEndpoint = ({ exchange }: Probe): boolean => exchange.request.protocol === 'mcp';

/** Whether a guess at a card found something that the user has to deal with, rather than nothing. */
const isCardFault = (exchange: Exchange): boolean =>
  (exchange.response?.status ?? 0) >= 500 ||
  (!!causeOf(exchange) && (isSuccess(exchange) || !!redirectTarget(exchange)));

/** Picks the probe to diagnose: a 401 if there is one, and otherwise the user's address before a guessed card URL. */
function mostInformative(probes: Probe[], address: URL): Probe {
  const find = (among: Probe[], test: (exchange: Exchange) => unknown): Probe | undefined =>
    among.find(({ exchange }) => test(exchange));
  const [atEndpoint, forCard] = [probes.filter(isAtEndpoint), probes.filter((probe) => !isAtEndpoint(probe))];
  const isRefused = ({ response }: Exchange): boolean => response?.status === 401;
  const handshake = atEndpoint.findLast(({ exchange }) => exchange.call) ?? atEndpoint[0];
  const isCardMeant = isCardUrl(address) && !handshake?.reply;
  if (isCardMeant || !find(probes, ({ response }) => response)) return probes[0]!;
  const refused = find(atEndpoint, isRefused) ?? find(forCard, isRefused);
  if (refused) return refused;
  if (handshake && ![404, 405, 501].includes(handshake.exchange.response?.status ?? 0)) return handshake;
  // The address takes no POST, so what a GET brought says more.
  const got = find(
    atEndpoint,
    (exchange) => !exchange.call && (isSuccess(exchange) || redirectTarget(exchange)),
  );
  return got ?? find(forCard, isCardFault) ?? handshake ?? probes[0]!;
}

function offerFinalAddress(live: LiveConnection, probes: Probe[]): void {
  const { request, response } =
    probes.find(
      ({ exchange }) =>
        exchange.request.protocol === 'mcp' && exchange.response && exchange.response.status < 300,
    )?.exchange ?? {};
  const address =
    response?.redirectedTo ?? (request?.follows === undefined || request.channel ? undefined : request.url);
  if (address === undefined || address === live.address.href) return;
  const text = `The server redirects to ${address}, which costs every request a round trip.`;
  live.note('redirected', text);
  live.notices.set('redirect', { text, choices: [{ label: 'Use that address', address }] });
}
