/** A tap's end of its link. */
import type { WebSocket } from 'ws';
import type { HubControl } from '../../core/intercept/api';
import { RelaySession, streamedResponse } from '../companion/relay-session';
import { networkOf, type LocalTap } from '../companion/taps/tap-list';
import { callsOver, LOG_URL, type HostCalls, type TapCalls } from './calls';
import { endsWithin } from './patience';
import { closed } from './socket';

/** After this long a message waits no more for the host's count of a rule, and the tap goes by its own. */
const CLAIM_MS = 500;

export interface Offer {
  /** Resolves once the host lists the tap, and the tap has the host's rules. */
  joined: Promise<unknown>;
  /** For a log that has ended: resolves to true once the host has all of it, or to false if the host went first. */
  copied(): Promise<boolean>;
  /** How much of the log the host has asked for. */
  bytesTaken(): number;
}

export function offerTap(socket: WebSocket, tap: LocalTap): Offer {
  const { log, interceptor } = tap;
  const network = networkOf(tap);
  let bytesTaken = 0;
  let onSent: () => void;
  const sent = Promise.race([new Promise<void>((resolve) => (onSent = resolve)), closed(socket)]);
  async function* blocks(signal: AbortSignal): AsyncGenerator<Buffer, void> {
    for await (const block of log.blocks(signal)) {
      bytesTaken += block.length;
      yield block;
    }
    onSent();
  }
  RelaySession.onLink(socket, {
    send: async (request, signal) =>
      request.url === LOG_URL ? streamedResponse(blocks(signal)) : network.send(request, signal),
  });

  let onConfigured: (applied: Promise<void>) => void;
  const configured = new Promise<void>((resolve) => (onConfigured = resolve));
  const offered: TapCalls = {
    logSize: () => log.size,
    configure(settings) {
      const applied = interceptor!.configure(settings);
      onConfigured(applied);
      return applied;
    },
    release: (...call) => interceptor!.release(...call),
    cancel: (...call) => interceptor!.cancel(...call),
  };
  const host = callsOver<HostCalls, TapCalls>(socket, offered, () => 'The companion');
  const listed = host.join({ info: log.info, secrets: log.secrets, rules: interceptor?.settings.rules });

  const hub: HubControl = {
    async claim(rule) {
      const claim = host.claim(rule);
      if (await endsWithin(CLAIM_MS, claim)) return claim;
      throw new Error('The companion does not answer.');
    },
    report: (...report) => void host.report(...report).catch(() => 'The next host is told again.'),
  };
  if (interceptor) {
    interceptor.hub = hub;
    socket.on('close', () => (interceptor.hub = undefined));
  }
  return {
    joined: Promise.all([listed, interceptor && configured]).catch(
      () => 'Its link closes, or it joins late.',
    ),
    bytesTaken: () => bytesTaken,
    copied: () =>
      sent
        .then(() => host.copied())
        .then(
          () => true,
          () => false,
        ),
  };
}
