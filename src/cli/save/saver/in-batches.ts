import { once } from 'node:events';
import type { TimedObservation } from '../../../core/formats/recording';
import type { LogFile } from '../../tap/log-file';

/** A container may be killed without warning, so little waits for long. */
const WRITE_EVERY_MS = 200;
/** Small enough for all its copies to be garbage before V8 would move them. */
const BATCH_BYTES = 150_000;
/** About what a record takes besides its bytes. */
const RECORD_BYTES = 300;

const sizeOf = (batch: TimedObservation[]): number =>
  batch.reduce((sum, { bytes }) => sum + bytes.length + RECORD_BYTES, 0);

/** Hands over the log, a batch at a time, to its end. The log is read no faster than that. */
export async function inBatches(
  log: LogFile,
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
  // What masking holds back of a log that broke off may be half a secret.
  await handOver(log.ending !== 'broken');
}
