/** stdio: the server is a child process, and each message is one line of its stdin or stdout. */
import { diagnoseProcess } from '../../net/diagnosis/no-response';
import type { Probes } from '../../net/transport/probes';
import type { OpenResult } from '../drive/handshake';
import type { Session } from '../drive/session';
import { connectChannel, openOnChannel } from './channel';

export const openStdio = (session: Session, probes: Probes): Promise<OpenResult> =>
  openOnChannel(session, probes, () =>
    connectChannel(session, probes, {
      channel: 'stdio',
      method: 'START',
      url: session.live.address.href,
      headers: [],
      purpose: 'start the process',
      // A line break would end the message. In JSON, one can only stand between tokens.
      frame: (message) => `${message.replace(/[\r\n]/g, ' ')}\n`,
      diagnoseEnd: (exchange) => ({
        diagnosis: diagnoseProcess({ step: 'Running the server', exchange }),
        needsUser: true,
      }),
    }),
  );
