import type { Diagnosis } from '../../capture/records';
import type { Exchange } from '../../model/exchanges/exchange';
import { isListening, stoppedListening } from '../diagnosis/no-response';
import { sleep } from '../ports/index';
import { Probes, ProbingStopped } from '../transport/probes';
import type { Driver, Loss } from './driver';
import type { LiveConnection } from './live-connection';

const PAUSES_MS = [0, 1000, 2000, 4000];
/** A connection that breaks again sooner has not recovered, and gets no new tries. */
const STABLE_MS = 10_000;

/** Makes a lost connection again: a few times by itself, and then whenever the user asks. */
export class Recovery {
  readonly #line: LiveConnection;
  readonly #driver: Driver;
  readonly #onRecovered: () => void;
  #tries = 0;
  #recoveredAt = -Infinity;
  #attempt: Promise<boolean> | undefined;
  #isChecking = false;
  needsUser = false;

  constructor(line: LiveConnection, driver: Driver, onRecovered: () => void) {
    this.#line = line;
    this.#driver = driver;
    this.#onRecovered = onRecovered;
    driver.onLost = (loss) => void this.#lose(loss);
    line.onBreak = (exchange) => void this.#check(exchange);
  }

  get #isConnected(): boolean {
    return this.#line.connection.phase === 'connected';
  }

  /** Resolves to whether it worked. */
  reconnect(): Promise<boolean> {
    if (this.#isConnected) return Promise.resolve(true);
    return (this.#attempt ??= this.#reopen().finally(() => (this.#attempt = undefined)));
  }

  async #check(exchange: Exchange): Promise<void> {
    const { request } = exchange;
    if (!this.#isConnected || this.#isChecking || request.channel || exchange.isCarrier) return;
    if (!this.#line.trusts(request.url)) return;
    this.#isChecking = true;
    const isUp = await isListening(request.url, new Probes(this.#line));
    this.#isChecking = false;
    if (!isUp) await this.#lose({ diagnosis: stoppedListening(exchange) });
  }

  async #lose({ diagnosis, needsUser = false, isWanted }: Loss): Promise<void> {
    const line = this.#line;
    if (!this.#isConnected || line.isClosed) return;
    this.needsUser = needsUser;
    line.note('connection break', `${diagnosis.title}. ${diagnosis.cause}`);
    line.setStatus({ phase: 'lost', diagnosis });
    if (isWanted || line.clock.now() - this.#recoveredAt > STABLE_MS) this.#tries = 0;
    while (!needsUser && this.#tries < PAUSES_MS.length && !this.#isConnected && !line.isClosed) {
      await sleep(line.clock, PAUSES_MS[this.#tries++]!);
      if (!line.isClosed) await this.reconnect();
    }
  }

  async #reopen(): Promise<boolean> {
    const line = this.#line;
    const loss = line.connection.diagnosis;
    line.setStatus({ phase: 'reconnecting', diagnosis: loss });
    const problem = await this.#driver
      .reopen(new Probes(line))
      .catch((error: unknown): Diagnosis | undefined => {
        if (error instanceof ProbingStopped) return loss;
        throw error;
      });
    if (problem) {
      line.setStatus({ phase: 'lost', diagnosis: problem });
      return false;
    }
    this.#recoveredAt = line.clock.now();
    line.note('reconnected', 'No call was sent again.');
    line.setStatus({ phase: 'connected', identity: this.#driver.identity });
    this.#onRecovered();
    return true;
  }
}
