import type { LogFile } from '../../tap/log-file';
import type { Destination } from '../destination';
import { readEarlierRuns } from '../earlier-runs';
import { untilEnded } from '../lock';
import { removeLeftovers } from '../replace';
import { RunFile } from '../run-file';
import { RunRecords } from '../run-records';
import { inBatches } from './in-batches';
import type { Saving } from './start';

/** Adds a log to the file, as it grows, in this process. */
export function saveRun(log: LogFile, destination: Destination): Saving {
  const opened = untilEnded(destination.follows).then(() => {
    removeLeftovers(destination.path);
    return readEarlierRuns(destination);
  });
  const saved = opened.then((earlier) => {
    const file = new RunFile(destination, earlier, log);
    const records = new RunRecords(log.info, earlier, file.startedAt);
    return inBatches(log, (batch, isLast) => file.append(records.of(batch), isLast)).finally(() =>
      file.close(),
    );
  });
  return { opened, saved };
}
