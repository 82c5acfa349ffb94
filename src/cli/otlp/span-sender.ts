import { Secrets } from '../../core/capture/masking/secrets';
import type { TimedObservation } from '../../core/formats/recording';
import { loadGrpc } from '../../core/a2a/bindings/load-grpc';
import { isGrpcRequest } from '../../core/model/exchanges/grpc';
import { BatchMask } from '../save/batch-mask';
import { RollingSpans } from '../save/rolling-spans';
import { RunRecords } from '../save/run-records';
import { inBatches } from '../save/saver/in-batches';
import { SharedLog, type Growth, type LogSource } from '../tap/shared-log';
import { type Collector, collectorAt } from './collector';
import { type OnFailure, SpanQueue } from './span-queue';

export interface SpanSource extends LogSource {
  collector: Collector;
}

const NO_EARLIER_RUNS = { highest: { at: 0, exchange: 0, connection: 0, standIn: 0 } };

/** Masks a tap's traffic as `--save` does, and sends a span for each call that ends. */
export class SpanSender {
  readonly #records: RunRecords;
  readonly #mask: BatchMask;
  readonly #spans: RollingSpans;
  readonly #queue: SpanQueue;
  readonly #log: SharedLog;
  #isBehind = true;

  constructor(source: SpanSource, onFailure: OnFailure) {
    const { info, secrets: given, collector } = source;
    this.#log = new SharedLog(source);
    const secrets = new Secrets();
    for (const [value, name] of given) secrets.known.learn(value, name, 'given');
    // A value may have been shown to be a secret since its call began.
    const send = collectorAt(collector, info, (text) => secrets.text(text, 'known'));
    this.#queue = new SpanQueue(send, onFailure);
    this.#records = new RunRecords(info, NO_EARLIER_RUNS, info.since);
    this.#mask = new BatchMask(secrets);
    this.#spans = new RollingSpans(info.since);
  }

  grow(growth: Growth): void {
    this.#log.grow(growth);
  }

  /** Resolves once the log has ended, and its last spans have been sent. */
  async send(): Promise<void> {
    await inBatches(this.#log, (batch, isLast) => this.#add(batch, isLast)).finally(
      () => (this.#isBehind = false),
    );
    await this.#queue.drained();
  }

  /** Resolves to the number of spans that did not arrive, or to `undefined` if some of the log is still unread. */
  async close(): Promise<number | undefined> {
    this.#queue.close();
    return this.#isBehind ? undefined : this.#queue.unsent;
  }

  async #add(batch: TimedObservation[], isLast: boolean): Promise<void> {
    if (batch.some(({ observation }) => isGrpcRequest(observation))) await loadGrpc();
    const masked = await this.#mask.mask(this.#records.of(batch), isLast);
    const { ended, unfinished } = await this.#spans.add(masked, isLast);
    await this.#queue.add(isLast ? [...ended, ...unfinished] : ended);
  }
}
