import type { Diagnosis } from '../../capture/records';
import type { Exchange } from '../../model/exchanges/exchange';
import { stoppedListening } from '../diagnosis/no-response';
import { sleep } from '../ports';
import { isListening, Probes, ProbingStopped } from '../transport/probes';
import type { Driver, Loss } from './driver';
import type { LiveConnection } from './live-connection';

const BACKOFF_MS = [0, 1000, 2000, 4000];
/** A connection that breaks again within this time has not really recovered, so its count of tries is not reset. */
const STABLE_MS = 10_000;

/** Reconnects a lost connection: a few times automatically, and after that whenever the user asks. */
export class Recovery {
  readonly #live: LiveConnection;
  readonly #driver: Driver;
  readonly #onRecovered: () => void;
  #tries = 0;
  #recoveredAt = -Infinity;
  #attempt: Promise<boolean> | undefined;
  #isChecking = false;
  needsUser = false;

  constructor(live: LiveConnection, driver: Driver, onRecovered: () => void) {
    this.#live = live;
    this.#driver = driver;
    this.#onRecovered = onRecovered;
    driver.onLost = (loss) => void this.#lose(loss);
    live.onBreak = (exchange) => void this.#check(exchange);
  }

  get #isConnected(): boolean {
    return this.#live.connection.phase === 'connected';
  }

  /** Resolves to whether it worked. */
  reconnect(): Promise<boolean> {
    if (this.#isConnected) return Promise.resolve(true);
    return (this.#attempt ??= this.#reopen().finally(() => (this.#attempt = undefined)));
  }

  async #check(exchange: Exchange): Promise<void> {
    const { request } = exchange;
    if (!this.#isConnected || this.#isChecking || request.channel || exchange.isCarrier) return;
    if (!this.#live.trusts(request.url)) return;
    this.#isChecking = true;
    const isUp = await isListening(request.url, new Probes(this.#live));
    this.#isChecking = false;
    if (!isUp) await this.#lose({ diagnosis: stoppedListening(exchange) });
  }

  async #lose({ diagnosis, needsUser = false, isRequested }: Loss): Promise<void> {
    const live = this.#live;
    if (!this.#isConnected || live.isClosed) return;
    this.needsUser = needsUser;
    live.note('connection break', `${diagnosis.title}. ${diagnosis.cause}`);
    live.setStatus({ phase: 'lost', diagnosis });
    if (isRequested || live.clock.now() - this.#recoveredAt > STABLE_MS) this.#tries = 0;
    while (!needsUser && this.#tries < BACKOFF_MS.length && !this.#isConnected && !live.isClosed) {
      await sleep(live.clock, BACKOFF_MS[this.#tries++]!);
      if (!live.isClosed) await this.reconnect();
    }
  }

  async #reopen(): Promise<boolean> {
    const live = this.#live;
    const loss = live.connection.diagnosis;
    live.setStatus({ phase: 'reconnecting', diagnosis: loss });
    const problem = await this.#driver
      .reopen(new Probes(live))
      .catch((error: unknown): Diagnosis | undefined => {
        if (error instanceof ProbingStopped) return loss;
        throw error;
      });
    if (problem) {
      live.setStatus({ phase: 'lost', diagnosis: problem });
      return false;
    }
    this.#recoveredAt = live.clock.now();
    live.note('reconnected', 'No call was sent again.');
    live.setStatus({ phase: 'connected', identity: this.#driver.identity });
    this.#onRecovered();
    return true;
  }
}
