/** The entry of the saver's process. */
import { plainReason } from '../../errors';
import type { Growth } from '../../tap/shared-log';
import { unlockAtExit } from '../lock';
import { saveRun } from './save-run';
import type { SaverOrder, SaverReport } from './start';
import { TrailingLog } from './trailing-log';

/** A tap that has been killed hears nothing. */
const report = (step: SaverReport): Promise<unknown> =>
  new Promise((resolve) => process.send!(step, resolve));

async function save({ source, destination }: SaverOrder): Promise<void> {
  const log = new TrailingLog(source);
  process.on('message', (growth: Growth) => log.grow(growth)).on('disconnect', () => log.grow('broken'));
  unlockAtExit(destination.path);
  const { opened, saved } = saveRun(log, destination);
  void report('started');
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

// Whoever stops the tap with all that it started still gets a whole file, since the saver ends with the tap.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => {});
process.once('message', (order: SaverOrder) => void save(order));
