/** Opens MCP on a WebSocket or on a process's stdio. */
import type { Header } from '../../capture/records';
import { asSocket, channelOf } from '../../net/address';
import { sleep } from '../../net/ports/index';
import type { Probe, Probes } from '../../net/transport/probes';
import { channelOpened, isChannelOpen, type Transfer } from '../../net/transport/transfer';
import { afterDiscover, initialize, offeredRevisions, type Opening } from '../drive/handshake';
import type { Session } from '../drive/session';
import { LEGACY_REVISIONS, MODERN_REVISION } from '../revisions';

/** Some legacy servers ignore a method that they do not know. */
const DISCOVER_PATIENCE_MS = 4000;
const DISCOVER_STEP = 'MCP server/discover';

export async function openChannel(session: Session, probes: Probes): Promise<Opening> {
  const { live } = session;
  const { version } = live.pins;
  if (!(await link(session, probes))) return undefined;
  if (version && version !== MODERN_REVISION) return initialize(session, version, probes);

  const discover = sendDiscover(session);
  const finish = (): Promise<Probe> => probes.run(DISCOVER_STEP, discover);
  if (version) return afterDiscover(session, await finish(), probes);
  const isSlow = await Promise.race([
    discover.reply.then(() => false),
    sleep(live.clock, DISCOVER_PATIENCE_MS).then(() => true),
  ]);
  if (!isSlow) {
    const probe = await finish();
    if (probe.reply) return afterDiscover(session, probe, probes);
    return afterHangUp(session, probes);
  }

  live.note('trying the handshake', 'No answer to server/discover yet. A legacy server may ignore it.');
  const opening = await initialize(session, LEGACY_REVISIONS[0], probes);
  discover.close('no longer needed');
  // The two answers can come in either order, and each may name the revision.
  const answers = [{ reply: await discover.reply }, ...probes.made];
  if (answers.flatMap(offeredRevisions).includes(MODERN_REVISION)) {
    // It was only slow to start, and the handshake may have set it on the older course.
    if (!(await link(session, probes))) return undefined;
    return afterDiscover(session, await probes.run(DISCOVER_STEP, sendDiscover(session)), probes);
  }
  return opening ?? (session.link.carrier?.isOpen ? undefined : afterHangUp(session, probes));
}

function sendDiscover(session: Session): Transfer {
  session.useModern();
  return session.request('server/discover', '{}', {}, 'brief');
}

async function afterHangUp(session: Session, probes: Probes): Promise<Opening> {
  // Then it was we who hung up.
  if (session.link.carrier?.exchange?.isPartlyRead) return undefined;
  session.live.note(
    'trying the handshake',
    'The server hung up on server/discover, as some legacy servers do.',
  );
  return (await link(session, probes)) ? initialize(session, LEGACY_REVISIONS[0], probes) : undefined;
}

async function link(session: Session, probes: Probes): Promise<boolean> {
  const { live } = session;
  const channel = channelOf(live.address) === 'stdio' ? 'stdio' : 'websocket';
  const { subprotocol } = live.pins;
  // A browser fails the handshake with a server that picks no subprotocol, so none is tried too.
  for (const offer of channel === 'stdio' ? [''] : subprotocol === undefined ? ['mcp', ''] : [subprotocol]) {
    session.link.carrier?.close('starting afresh');
    const headers: Header[] = offer ? [['Sec-WebSocket-Protocol', offer]] : [];
    const request =
      channel === 'stdio'
        ? { method: 'START', url: live.address.href }
        : { method: 'GET', url: asSocket(live.address).href };
    const purpose = channel === 'stdio' ? 'start the process' : 'open a WebSocket';
    const carrier = live.send({
      ...request,
      headers,
      channel,
      purpose,
      protocol: 'mcp',
      cause: {},
      priority: 'brief',
    });
    session.link = { transport: channel, carrier };
    await probes.run(`MCP: ${purpose}`, carrier, channelOpened(carrier));
    if (isChannelOpen(carrier)) return true;
    if (carrier.exchange?.response?.status === 401) break;
  }
  return false;
}
