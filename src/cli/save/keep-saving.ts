import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Secrets } from '../../core/capture/masking/secrets';
import type { Sighted } from '../../core/formats/recording';
import type { TapLog } from '../tap/log';
import { tell } from '../terminal';
import { cannotWrite, claimDestination, type Destination } from './destination';
import { readEarlierRuns, reopen, rewrite, type EarlierRuns } from './earlier-runs';
import type { GrowingFile } from './growing-file';
import { RunText } from './run-text';

/** A client may kill a stdio server without warning, so little waits for long. */
const WRITE_EVERY_MS = 200;
/** Masking runs between the traffic's own turns, so it takes on little at a time. */
const BATCH_BYTES = 500_000;
/** About what a record takes besides its bytes. */
const RECORD_BYTES = 300;
/** How long the traffic waits to hear that a file cannot be added to. A large one is read on meanwhile. */
const READ_PATIENCE_MS = 300;
/** Masking a run of this size again takes about a second, which is as long as Ctrl-C should. */
const MAX_REMASKED_BYTES = 20e6;

/**
 * Adds the tap's traffic to a file as it passes, or throws if the file is refused. Resolves to what waits for the
 * rest, once the log has ended, and throws if a write failed.
 */
export async function keepSaving(log: TapLog, name: string): Promise<() => Promise<void>> {
  const destination = await claimDestination(name);
  const refuse = (error: unknown): never => {
    throw cannotWrite(name, error);
  };
  const reading = readEarlierRuns(destination);
  await Promise.race([reading, sleep(READ_PATIENCE_MS)]).catch(refuse);

  const saved = reading.then((earlier) => saveRun(log, destination, earlier)).catch(refuse);
  let isEnding = false;
  saved.catch(({ message }: Error) => {
    if (isEnding) return;
    const text = `${message} Traffic still passes, and is no longer saved.`;
    log.note('saving has stopped', text);
    tell(`wirelens: ${text}`);
  });
  return () => {
    isEnding = true;
    return saved;
  };
}

async function saveRun(log: TapLog, destination: Destination, earlier: EarlierRuns): Promise<void> {
  const secrets = new Secrets({}, { count: earlier.highest.standIn, given: [] });
  const newRun = (): RunText => new RunText(destination.format, earlier, log, secrets);
  const run = newRun();
  let file: GrowingFile | undefined;
  let small: { size: number; sightings: Sighted[]; text: string } | undefined = {
    size: 0,
    sightings: [],
    text: '',
  };

  await inBatches(log, async (batch, isLast) => {
    const [text, ending] = await run.add(batch, isLast);
    if (file) await file.append(text, ending);
    else file = await reopen(destination, earlier.length, [text, ending]);
    if (!small || (small.size += sizeOf(batch)) > MAX_REMASKED_BYTES) return void (small = undefined);
    small.sightings.push(...batch);
    small.text += isLast ? text + ending : text;
  }).finally(() => file?.close());

  // A value may have been written before anything showed it to be a secret.
  if (small && Array.from(secrets.known.findIn(small.text)).length > 0)
    await rewrite(destination, earlier.length, await newRun().add(small.sightings, true));
}

const sizeOf = (batch: Sighted[]): number =>
  batch.reduce((sum, { bytes }) => sum + bytes.length + RECORD_BYTES, 0);

/** Hands over the log, a batch at a time, to its end. The log is read no faster than that. */
async function inBatches(
  log: TapLog,
  take: (batch: Sighted[], isLast: boolean) => Promise<void>,
): Promise<void> {
  const failed = new AbortController();
  const waiting: Sighted[] = [];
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
