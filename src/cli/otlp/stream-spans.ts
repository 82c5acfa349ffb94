/** `tap --otlp`: reads the tap's log at its own pace, and hands it to a `SpanSender`. */
import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import { counted } from '../../core/model/phrases';
import { plainReason } from '../errors';
import { announce, inBatches } from '../save/keep-saving';
import type { TapLog } from '../tap/log';
import { tell } from '../terminal';
import type { OnFailure } from './span-queue';
import type { SpanSender, SpanSource } from './span-sender';

type Sender = Pick<SpanSender, 'add' | 'drained' | 'close'>;

/** Relative to the bundled command. */
const THREAD = './span-thread.js';
/** The SDKs give a stdio server two seconds to exit. */
const FLUSH_MS = 1500;
/** V8 collects garbage sooner in a smaller heap, which takes a third off the tap's memory. The thread needs far less. */
const resourceLimits = { maxYoungGenerationSizeMb: 12, maxOldGenerationSizeMb: 1000 };

/** Making spans can take half a second at a stretch, during which the tap's own thread would pass no traffic. */
function inThread(source: SpanSource, onFailure: OnFailure): Sender {
  const { port1, port2: port } = new MessageChannel();
  // Without `stdout`, what the thread printed would reach a stdio client.
  const options = { workerData: { source, port }, transferList: [port], stdout: true, resourceLimits };
  const thread = new Worker(new URL(THREAD, import.meta.url), options);
  thread.on('message', (failure: Parameters<OnFailure>) => onFailure(...failure));
  const sender = wrap<Sender>(port1 as unknown as Endpoint);
  // A thread that has crashed would leave its callers waiting.
  let crash: unknown;
  let reject: ((error: unknown) => void) | undefined;
  thread.on('error', (error) => {
    crash = error;
    reject?.(error);
  });
  const guarded = <T>(answer: Promise<T>): Promise<T> =>
    new Promise((resolve, fail) => {
      reject = fail;
      if (crash) fail(crash);
      answer.then(resolve, fail);
    });
  return {
    add: (batch, isLast) => guarded(sender.add(batch, isLast)),
    drained: () => guarded(sender.drained()),
    close: () => guarded(sender.close()),
  };
}

/** Returns a function that, once the log has ended, waits for the last spans until `deadline`. It never throws. */
export function streamSpans(
  log: TapLog,
  { url, ca }: { url: URL; ca?: string[] | undefined },
  start = inThread,
): (deadline?: AbortSignal) => Promise<void> {
  let hasWarned = false;
  const sender = start(
    { info: log.info, secrets: log.secrets, collector: { url: url.href, ca } },
    (reason, isRefused) => {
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
    },
  );

  let isBehind = true;
  const sent = inBatches(log, (batch, isLast) => sender.add(batch, isLast))
    .finally(() => (isBehind = false))
    .then(() => sender.drained())
    .catch((error: unknown) =>
      announce(
        log,
        'spans have stopped',
        `No more spans are sent: ${plainReason(error)}. Traffic still passes.`,
      ),
    );

  return async (deadline = AbortSignal.timeout(FLUSH_MS)) => {
    await Promise.race([sent, once(deadline, 'abort')]);
    const isCounted = !isBehind;
    const unsent = await sender.close().catch(() => 0);
    if (unsent === 0 && isCounted) return;
    const lateness = isCounted
      ? 'it had not answered when the tap ended'
      : 'the tap ended before it had caught up';
    const which = isCounted ? counted(unsent, 'span') : 'The last spans';
    tell(`wirelens: ${which} did not reach ${url.origin}${hasWarned ? '' : `: ${lateness}`}.`);
  };
}
