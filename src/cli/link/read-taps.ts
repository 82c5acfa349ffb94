import type { Engine } from '../../core/engine/engine';
import { readRecording } from '../../core/formats/read-recording';
import { UsageError } from '../../core/net/usage-error';
import { nodeEngine } from '../client/connect';
import { dialerFor } from '../inputs/tls-options';
import { relayOver } from './calls';
import { Election } from './election';
import { endsWithin } from './patience';
import { isAnotherReleaseRunning } from './socket';

const PATIENCE_MS = 5000;

/** Loads what the running taps, and those that have ended lately, have seen so far. It is masked as an export is. */
export async function loadTaps(engine: Engine): Promise<void> {
  const election = new Election();
  const host = await election.reachHost();
  if (!host) {
    throw new UsageError(
      (await isAnotherReleaseRunning(election.path))
        ? 'The companion that is running is of another release of Wirelens. Use that release.'
        : 'No companion or tap is running. Start one with “wirelens tap SERVER” (without --port), or name a file: wirelens rows FILE',
    );
  }
  const unmasked = nodeEngine(new Map(), dialerFor({}, []));
  try {
    const linking = election.link(host, 'reader');
    const socket = (await endsWithin(PATIENCE_MS, linking)) && (await linking);
    if (!socket) throw new UsageError(`The companion at ${new URL(host.file.page).host} does not answer.`);
    await unmasked.followTaps(relayOver(socket), { isSnapshot: true }).catch(() => {
      throw new UsageError('The companion ended before it had sent all rows. Try again.');
    });
    if (unmasked.connections().length === 0)
      throw new UsageError(
        'The companion is running, but no tap has joined it. Start one with “wirelens tap SERVER”.',
      );
    await engine.load(await readRecording(await unmasked.exported({ format: 'wirelens' })));
  } finally {
    host.stream.destroy();
    unmasked.hangUp();
  }
}
