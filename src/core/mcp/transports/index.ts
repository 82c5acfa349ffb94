import { channelOf } from '../../net/address';
import type { Probes } from '../../net/transport/probes';
import { afterDiscover, askToDiscover, initialize, type Opening } from '../drive/handshake';
import type { Session } from '../drive/session';
import { MODERN_REVISION } from '../revisions';
import { openChannel } from './channels';
import { openSse } from './http-sse';

const UPGRADE_REQUIRED = 426;

/** Finds the transport and the revision, as far as they are not pinned, and opens the conversation. */
export async function open(session: Session, probes: Probes): Promise<Opening> {
  const { address, pins } = session.live;
  if (channelOf(address) || pins.transport === 'websocket') return openChannel(session, probes);
  if (pins.transport === 'http+sse') return openSse(session, probes);

  const opening = await openStreamable(session, probes);
  const status = probes.made.at(-1)?.exchange.response?.status ?? 0;
  if (opening || pins.transport || status === 401 || status >= 500) return opening;
  if (status === UPGRADE_REQUIRED) return openChannel(session, probes);
  return pins.version === MODERN_REVISION ? undefined : openSse(session, probes);
}

async function openStreamable(session: Session, probes: Probes): Promise<Opening> {
  const { version = MODERN_REVISION } = session.live.pins;
  session.link = { transport: 'streamable-http' };
  if (version !== MODERN_REVISION) return initialize(session, version, probes);
  session.useModern();
  return afterDiscover(session, await askToDiscover(session, probes), probes);
}
