/** The entry of the saver's process. */
import { plainReason } from '../../errors';
import { SharedLog, type Growth } from '../../tap/shared-log';
import { keepLockFresh, unlock } from '../lock';
import { saveRun } from './save-run';
import type { SaverOrder, SaverReport } from './start';

/** A tap that has been killed hears nothing. */
const report = (step: SaverReport): Promise<unknown> =>
  new Promise((resolve) => process.send!(step, resolve));

async function save({ source, destination, tap }: SaverOrder): Promise<void> {
  const log = new SharedLog(source);
  process.on('message', (growth: Growth) => log.grow(growth)).on('disconnect', () => log.grow('broken'));
  // Until the tap has heard this, it would take over if we ended.
  await report('started');
  process.once('exit', () => unlock(destination.path, tap));
  keepLockFresh(destination.path);
  const { opened, saved } = saveRun(log, destination);
  opened.then(
    () => report('opened'),
    () => 'Saving fails with it.',
  );
  await saved.then(
    () => report('saved'),
    (error: unknown) => report({ failure: plainReason(error) }),
  );
  process.exit();
}

// These may be sent to all of a service's processes at once. The saver ends when the log does.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
process.once('message', (order: SaverOrder) => void save(order));
