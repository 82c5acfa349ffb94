/** Opens MCP on the deprecated transport: a GET stream, whose first event says where to POST. */
import { isStream } from '../../model/exchanges/exchange';
import { oneLine } from '../../model/phrases';
import { httpUrl } from '../../net/address';
import { AdvertisedAddress } from '../../net/client/advertised-address';
import { diagnoseProbe } from '../../net/diagnosis/no-response';
import { diagnosisOf } from '../../net/diagnosis/responses';
import { sleep } from '../../net/ports/index';
import type { Probes } from '../../net/transport/probes';
import { explainBadEndpoint, explainLostPrefix, explainUnknownEndpoint } from '../drive/explanations';
import { initialize, type Opening } from '../drive/handshake';
import type { Session } from '../drive/session';
import { LEGACY_REVISIONS, MODERN_REVISION } from '../revisions';

/** A server sends its endpoint at once. Any other stream is silent for longer. */
const ENDPOINT_PATIENCE_MS = 3000;

export async function openSse(session: Session, probes: Probes): Promise<Opening> {
  const { live } = session;
  const { address, pins } = live;
  const purpose = 'open an HTTP+SSE stream';
  const carrier = live.send({
    method: 'GET',
    url: address.href,
    headers: [['Accept', 'text/event-stream']],
    purpose,
    protocol: 'mcp',
    cause: {},
    priority: 'lasting',
  });
  const silence = carrier.when(isStream).then(() => sleep(live.clock, ENDPOINT_PATIENCE_MS));
  const stream = await probes.run(
    `MCP: ${purpose}`,
    carrier,
    Promise.race([carrier.when(({ sse }) => sse.endpoint !== undefined), silence]),
  );
  const { exchange } = stream;
  const raw = exchange.sse.endpoint;
  const source = new URL(exchange.response?.redirectedTo ?? exchange.request.url);
  const asWritten = raw && httpUrl(raw, source.href);
  if (!asWritten) {
    carrier.close('no usable endpoint event came');
    return raw === undefined ? undefined : diagnosisOf(stream, explainBadEndpoint(raw));
  }

  const prefixed = new URL(`.${asWritten.pathname}${asWritten.search}`, source);
  const endpoint = new AdvertisedAddress(
    live,
    pins.keepsPrefix ? prefixed : asWritten,
    source,
    'endpoint event',
  );
  live.note(
    'endpoint',
    `${oneLine(raw)} resolves to ${endpoint.url}${pins.keepsPrefix ? ', with the prefix kept' : ''}`,
  );
  session.link = { transport: 'http+sse', carrier, endpoint };
  const offer = pins.version && pins.version !== MODERN_REVISION ? pins.version : LEGACY_REVISIONS[0];
  const opening = await initialize(session, offer, probes);
  if (opening) return opening;

  const hello = probes.made.at(-1)!;
  const lostPrefix =
    hello.exchange.response?.status === 404 && !pins.keepsPrefix && prefixed.pathname !== asWritten.pathname;
  if (lostPrefix) return diagnosisOf(hello, explainLostPrefix(raw, asWritten, prefixed));
  return hello.exchange.response?.status === 404
    ? diagnosisOf(hello, explainUnknownEndpoint())
    : diagnoseProbe(hello, live, probes);
}
