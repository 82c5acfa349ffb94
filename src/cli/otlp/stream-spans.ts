/** `tap --otlp`: shares the tap's log with a `SpanSender`, which reads it at its own pace. */
import { once } from 'node:events';
import { MessageChannel, Worker } from 'node:worker_threads';
import { type Endpoint, wrap } from 'comlink';
import { counted } from '../../core/model/phrases';
import { plainReason } from '../errors';
import { announce } from '../save/keep-saving';
import type { TapLog } from '../tap/log';
import { shareLog, sourceOf } from '../tap/shared-log';
import { tell } from '../terminal';
import type { OnFailure } from './span-queue';
import type { SpanSender, SpanSource } from './span-sender';

type Sender = Pick<SpanSender, 'grow' | 'send' | 'close'>;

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
  const crashed = once(thread, 'error').then(([error]): never => {
    throw error;
  });
  return {
    grow: (growth) => void sender.grow(growth),
    send: () => Promise.race([sender.send(), crashed]),
    close: () => Promise.race([sender.close(), crashed]),
  };
}

/** Returns a function that, once the log has ended, waits for the last spans until `deadline`. It never throws. */
export function streamSpans(
  log: TapLog,
  { url, ca }: { url: URL; ca?: string[] | undefined },
  start = inThread,
): (deadline?: AbortSignal) => Promise<void> {
  let hasWarned = false;
  const sender = start({ ...sourceOf(log), collector: { url: url.href, ca } }, (reason, isRefused) => {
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

  const sent = Promise.all([sender.send(), shareLog(log, (growth) => sender.grow(growth))]).catch(
    (error: unknown) =>
      announce(
        log,
        'spans have stopped',
        `No more spans are sent: ${plainReason(error)}. Traffic still passes.`,
      ),
  );

  return async (deadline = AbortSignal.timeout(FLUSH_MS)) => {
    await Promise.race([sent, once(deadline, 'abort')]);
    const unsent = await sender.close().catch(() => 0);
    if (unsent === 0) return;
    const isCounted = unsent !== undefined;
    const lateness = isCounted
      ? 'it had not answered when the tap ended'
      : 'the tap ended before it had caught up';
    const which = isCounted ? counted(unsent, 'span') : 'The last spans';
    tell(`wirelens: ${which} did not reach ${url.origin}${hasWarned ? '' : `: ${lateness}`}.`);
  };
}
