/** A tap in another process, as its host sees it. */
import type { WebSocket } from 'ws';
import type { TapControl } from '../../core/intercept/api';
import type { Membership } from '../../core/intercept/hub';
import { hostOf } from '../../core/net/address';
import type { Network } from '../../core/net/ports';
import { piecesAt } from '../../core/relay/client';
import type { Companion } from '../companion/companion';
import { LogFile } from '../tap/log-file';
import { callsOver, LOG_URL, relayOver, type HostCalls, type TapCalls } from './calls';
import { endsWithin } from './patience';

/** How long the other taps' rows wait for a tap that has gone silent. */
const STUCK_MS = 500;
/** How long a change of the rules waits for it. */
const CONFIGURE_MS = 2000;

export function receiveTap(socket: WebSocket, { taps, hub }: Companion): void {
  let member: Membership | undefined;
  let copying: Promise<void> | undefined;
  let name = '';
  // Before the calls that are under way fail, so that the hub does not take those for its own failures.
  socket.on('close', () => member?.leave());
  const relay = relayOver(socket);
  const offered: HostCalls = {
    join({ info, secrets, rules }) {
      name = info.name ?? hostOf(new URL(info.address));
      const log = new LogFile(info, secrets);
      if (rules) member = hub.join(info.id, controlOf(tap), rules);
      copying = copy(relay, log);
      // A tap that has ended is only passed on, by the host that had it.
      if (!rules) void copying.then(() => socket.close());
      void taps.list({ log, network: relay, catchUp: catchingUp(socket, log, () => tap.logSize()) });
    },
    claim: async (rule) => (await member?.claim(rule)) ?? false,
    report: (...report) => member?.report(...report),
    copied: async () => copying,
  };
  const tap = callsOver<TapCalls, HostCalls>(socket, offered, () => `The tap of ${name}`);
}

/** A frozen tap carries no traffic, and gets the rules as it goes on. */
const controlOf = (tap: TapControl): TapControl => ({
  async configure(settings) {
    const applied = tap.configure(settings);
    if (await endsWithin(CONFIGURE_MS, applied)) await applied;
  },
  release: (...call) => tap.release(...call),
  cancel: (...call) => tap.cancel(...call),
});

/** The host keeps a copy, so that a tap decodes nothing, and its rows outlast it. */
async function copy(relay: Network, log: LogFile): Promise<void> {
  try {
    for await (const block of piecesAt(LOG_URL, relay)) {
      if (log.problem || log.ending) return log.seal('broken');
      log.appendBlocks(Buffer.from(block.buffer, block.byteOffset, block.length));
    }
    log.seal('whole');
  } catch {
    log.seal('broken');
  }
}

function catchingUp(socket: WebSocket, log: LogFile, sizeNow: () => Promise<number>): () => Promise<void> {
  let isStuck = false;
  socket.on('message', () => (isStuck = false));
  return async () => {
    if (log.ending || isStuck) return;
    let size = 0;
    isStuck = !(await endsWithin(
      STUCK_MS,
      sizeNow().then((answer) => (size = answer)),
    ));
    for (let version = -1; log.size < size && !log.ending && !isStuck;)
      isStuck = !(await endsWithin(
        STUCK_MS,
        log.changes.after(version).then((next) => (version = next)),
      ));
  };
}
