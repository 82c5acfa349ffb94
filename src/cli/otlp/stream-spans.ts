/** `tap --otlp`: reads the tap's log at its own pace, as `--save` does, and sends a span for each call that ends. */
import { once } from 'node:events';
import { Secrets } from '../../core/capture/masking/secrets';
import { counted } from '../../core/model/phrases';
import { plainReason } from '../errors';
import { BatchMask } from '../save/batch-mask';
import { announce, inBatches } from '../save/keep-saving';
import { RollingSpans } from '../save/rolling-spans';
import { RunRecords } from '../save/run-records';
import type { TapLog } from '../tap/log';
import { tell } from '../terminal';
import { collectorAt } from './collector';
import { SpanQueue } from './span-queue';

const NO_EARLIER_RUNS = { highest: { at: 0, exchange: 0, connection: 0, standIn: 0 } };
/** The SDKs give a stdio server two seconds to exit. */
const FLUSH_MS = 1500;

/** Returns a function that, once the log has ended, waits for the last spans until `deadline`. It never throws. */
export function streamSpans(log: TapLog, url: URL): (deadline?: AbortSignal) => Promise<void> {
  const { info } = log;
  const secrets = new Secrets();
  for (const [value, name] of log.secrets) secrets.known.learn(value, name, 'given');
  // A value may have been shown to be a secret since its call began.
  const send = collectorAt(url, info, (text) => secrets.text(text, 'known'));
  let hasWarned = false;
  const queue = new SpanQueue(send, (reason, isRefused) => {
    if (hasWarned) return;
    hasWarned = true;
    const outlook = isRefused
      ? 'Those are dropped'
      : 'The tap keeps trying, and drops the oldest if too many wait';
    announce(
      log,
      'spans are not arriving',
      `Spans cannot be sent to ${url.origin}: ${reason}. ${outlook}. Traffic still passes.`,
    );
  });

  const records = new RunRecords(info, NO_EARLIER_RUNS, info.since);
  const mask = new BatchMask(secrets);
  const spans = new RollingSpans(info.since);
  let isReading = true;
  const reading = inBatches(log, async (batch, isLast) => {
    const { ended, unfinished } = await spans.add(await mask.mask(records.of(batch), isLast), isLast);
    isReading = !isLast;
    await queue.add(isLast ? [...ended, ...unfinished] : ended);
  }).catch((error: unknown) => {
    isReading = false;
    announce(
      log,
      'spans have stopped',
      `No more spans are sent: ${plainReason(error)}. Traffic still passes.`,
    );
  });

  return async (deadline = AbortSignal.timeout(FLUSH_MS)) => {
    await Promise.race([reading.then(() => queue.drained()), once(deadline, 'abort')]);
    queue.close();
    if (queue.unsent === 0 && !isReading) return;
    const count = isReading ? `More than ${counted(queue.unsent, 'span')}` : counted(queue.unsent, 'span');
    const lateness = isReading
      ? 'the tap ended before it had caught up'
      : 'it had not answered when the tap ended';
    tell(`wirelens: ${count} did not reach ${url.origin}${hasWarned ? '' : `: ${lateness}`}.`);
  };
}
