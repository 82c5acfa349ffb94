import { once } from 'node:events';
import { lstat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TimedObservation } from '../../core/formats/recording';
import type { TapLog } from '../tap/log';
import { tell } from '../terminal';
import { cannotWrite, claimDestination, numbered, type Destination } from './destination';
import { readEarlierRuns, type EarlierRuns } from './earlier-runs';
import { InUse } from './lock';
import { RunFile } from './run-file';
import { RunRecords } from './run-records';

/** A client may kill a stdio server without warning, so little waits for long. */
const WRITE_EVERY_MS = 200;
/** Masking runs between the traffic's own turns, so it takes on little at a time. */
const BATCH_BYTES = 500_000;
/** About what a record takes besides its bytes. */
const RECORD_BYTES = 300;
/** How long the traffic waits to hear that a file cannot be added to. A large one is read on meanwhile. */
const READ_PATIENCE_MS = 300;

/** Waits for the rest of the log to be saved, once it has ended, and throws if the file was not written. */
type Finish = () => Promise<void>;

/** Adds the tap's traffic to a file as it passes, or throws if the file is refused. */
export async function keepSaving(log: TapLog, name: string, isTrafficWaiting = true): Promise<Finish> {
  const destination = await claimDestination(name);
  const refuse = (error: unknown): never => {
    throw cannotWrite(name, error);
  };
  const reading = readEarlierRuns(destination);
  await (isTrafficWaiting ? Promise.race([reading, sleep(READ_PATIENCE_MS)]) : reading).catch(refuse);

  const saved = reading.then((earlier) => saveRun(log, destination, earlier)).catch(refuse);
  let isEnding = false;
  saved.catch(({ message }: Error) => {
    if (!isEnding)
      announce(log, 'saving has stopped', `${message} Traffic still passes, and is no longer saved.`);
  });
  return () => {
    isEnding = true;
    return saved;
  };
}

/**
 * For a tap that a client starts, where nobody is there to name another file. It returns at once, and the traffic
 * waits in the log until a file is found: the one named, or else a numbered one beside it.
 */
export function keepSavingUnattended(log: TapLog, name: string): Finish {
  let refusal: Error | undefined;
  async function start(): Promise<Finish | undefined> {
    for (let number = 1; ; number++) {
      const candidate = number === 1 ? name : numbered(name, number);
      try {
        const finish = await keepSaving(log, candidate, false);
        if (refusal)
          announce(log, 'saving to another file', `${refusal.message} This run goes to ${candidate}.`);
        return finish;
      } catch (error) {
        refusal ??= error as Error;
        if (!isInUse(error as Error) && !(await isPlainFile(candidate))) break;
      }
    }
    announce(
      log,
      'not saving',
      `${refusal.message} Traffic still passes. To keep it, export it from the page.`,
    );
    return undefined;
  }

  const started = start();
  return async () => {
    const finish = await started;
    await finish?.();
    // Clients often run a server twice, which is nobody's mistake.
    if (refusal && !(finish && isInUse(refusal))) throw refusal;
  };
}

const isInUse = ({ cause }: Error): boolean => cause instanceof InUse;

const isPlainFile = (name: string): Promise<boolean> =>
  lstat(name).then(
    (stats) => stats.isFile(),
    () => false,
  );

export function announce(log: TapLog, title: string, text: string): void {
  log.note(title, text);
  tell(`wirelens: ${text}`);
}

async function saveRun(log: TapLog, destination: Destination, earlier: EarlierRuns): Promise<void> {
  const file = new RunFile(destination, earlier, log);
  const records = new RunRecords(log.info, earlier, file.startedAt);
  await inBatches(log, (batch, isLast) => file.append(records.of(batch), isLast)).finally(() => file.close());
}

const sizeOf = (batch: TimedObservation[]): number =>
  batch.reduce((sum, { bytes }) => sum + bytes.length + RECORD_BYTES, 0);

/** Hands over the log, a batch at a time, to its end. The log is read no faster than that. */
export async function inBatches(
  log: TapLog,
  take: (batch: TimedObservation[], isLast: boolean) => Promise<void>,
): Promise<void> {
  const failed = new AbortController();
  const waiting: TimedObservation[] = [];
  let untaken = 0;
  let taking = Promise.resolve();
  function handOver(isLast = false): Promise<void> {
    const batch = waiting.splice(0);
    if (batch.length === 0 && !isLast) return taking;
    return (taking = taking.then(async () => {
      await take(batch, isLast);
      untaken -= sizeOf(batch);
    }));
  }
  async function read(): Promise<void> {
    for await (const batch of log.read(failed.signal)) {
      waiting.push(...batch);
      if ((untaken += sizeOf(batch)) >= BATCH_BYTES) await handOver();
    }
  }

  const timer = setInterval(() => void handOver().catch(() => failed.abort()), WRITE_EVERY_MS);
  await Promise.race([read(), once(failed.signal, 'abort')]).finally(() => clearInterval(timer));
  await handOver(true);
}
