/** WebSocket, which no revision defines: each message is one text frame. */
import type { Header } from '../../capture/connection-records';
import { asSocket } from '../../net/address';
import type { Probes } from '../../net/transport/probes';
import type { OpenResult } from '../drive/handshake';
import type { Session } from '../drive/session';
import { connectChannel, openOnChannel } from './channel';

async function connect(session: Session, probes: Probes): Promise<boolean> {
  const { address, pins } = session.live;
  const request = { method: 'GET', url: asSocket(address).href, purpose: 'open a WebSocket' };
  // A browser fails the handshake with a server that picks no subprotocol, so the second try offers none.
  for (const offer of pins.subprotocol === undefined ? ['mcp', ''] : [pins.subprotocol]) {
    const headers: Header[] = offer ? [['Sec-WebSocket-Protocol', offer]] : [];
    if (await connectChannel(session, probes, { ...request, channel: 'websocket', headers })) return true;
    if (session.transport.carrier?.exchange?.response?.status === 401) break;
  }
  return false;
}

export const openWebSocket = (session: Session, probes: Probes): Promise<OpenResult> =>
  openOnChannel(session, probes, () => connect(session, probes));
