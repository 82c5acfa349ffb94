import { channelOf } from '../../net/address';
import type { Probes } from '../../net/transport/probes';
import { afterDiscover, initialize, probeDiscover, type OpenResult } from '../drive/handshake';
import type { Session } from '../drive/session';
import { MODERN_REVISION } from '../revisions';
import { openSse } from './http-sse';
import { openStdio } from './stdio';
import { streamableHttp } from './streamable-http';
import { openWebSocket } from './websocket';

const UPGRADE_REQUIRED = 426;

/** Finds the transport and the revision, as far as they are not pinned, and opens the conversation. */
export async function open(session: Session, probes: Probes): Promise<OpenResult> {
  const { address, pins } = session.live;
  if (channelOf(address) === 'stdio') return openStdio(session, probes);
  if (channelOf(address) || pins.transport === 'websocket') return openWebSocket(session, probes);
  if (pins.transport === 'http+sse') return openSse(session, probes);

  const result = await openStreamable(session, probes);
  const status = probes.made.at(-1)?.exchange.response?.status ?? 0;
  if (result || pins.transport || status === 401 || status >= 500) return result;
  if (status === UPGRADE_REQUIRED) return openWebSocket(session, probes);
  return pins.version === MODERN_REVISION ? undefined : openSse(session, probes);
}

async function openStreamable(session: Session, probes: Probes): Promise<OpenResult> {
  const { version = MODERN_REVISION } = session.live.pins;
  session.transport = streamableHttp(session);
  if (version !== MODERN_REVISION) return initialize(session, version, probes);
  return afterDiscover(session, await probeDiscover(session, probes), probes);
}
