import type { Detector } from '../../net/client/driver';
import { open } from '../transports/index';
import { McpDriver } from './driver';
import { isGreeting } from './handshake';
import { Session } from './session';

export const detectMcp: Detector = async (live, probes) => {
  const session = new Session(live);
  const opening = await open(session, probes);
  if (isGreeting(opening)) return new McpDriver(session, opening);
  session.link.carrier?.close('the handshake failed');
  return opening;
};
