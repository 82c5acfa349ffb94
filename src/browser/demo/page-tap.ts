import type { TapNames } from '../../core/capture/records';
import type { Engine } from '../../core/engine/engine';
import type { TimedObservation } from '../../core/formats/recording';
import { NO_BYTES } from '../../core/framing/bytes';
import type { Hub } from '../../core/intercept/hub';
import { TapInterceptor } from '../../core/intercept/interceptor';
import type { Clock } from '../../core/net/ports';
import type { Fetch } from '../../core/net/ports/fetch-sender';
import { tappedFetch, type Passage } from './tapped-fetch';

export interface TapHost {
  /** That of the capture that is open. */
  engine: () => Engine;
  hub: Hub;
  clock: Clock;
}

interface PageTapOptions extends TapNames {
  name: string;
  address: string;
  upstream: Fetch;
  /** Runs before the first request that goes into a capture. */
  onStart?: () => Promise<void>;
}

/** A tap between two parties that run inside the page. It shows in a capture from its first request there. */
export class PageTap {
  readonly #host: TapHost;
  readonly #options: PageTapOptions;
  readonly #id: string;
  readonly #interceptor: TapInterceptor;
  #recording: Promise<Passage['record'] | undefined> = Promise.resolve(undefined);
  #exchanges = 0;

  constructor(host: TapHost, options: PageTapOptions) {
    const { name, address } = options;
    [this.#host, this.#options, this.#id] = [host, options, `page-${name}`];
    this.#interceptor = new TapInterceptor({ tap: this.#id, names: [name, address], clock: host.clock });
    this.#interceptor.hub = host.hub.join(this.#id, this.#interceptor);
  }

  readonly fetch: typeof fetch = async (input, init) => {
    const recording = this.#recording.then((record) => (record && this.#isShown ? record : this.#start()));
    this.#recording = recording.catch(() => undefined);
    return tappedFetch(new Request(input, init), {
      record: await recording,
      exchange: ++this.#exchanges,
      interceptor: this.#interceptor,
      upstream: this.#options.upstream,
    });
  };

  /** The user may have closed its connection, or opened another capture. */
  get #isShown(): boolean {
    const { href } = new URL(this.#options.address);
    const connections = this.#host.engine().connections();
    return connections.some((one) => one.isObserved && one.phase === 'connected' && one.address === href);
  }

  /** Resolves once the engine listens, so that no row gets a later time than its own. */
  async #start(): Promise<Passage['record']> {
    const { engine, clock } = this.#host;
    const { address, name, caller, onStart } = this.#options;
    await onStart?.();
    const feed = new Feed();
    const source = { id: this.#id, address, name, caller, since: clock.now(), route: 'direct' as const };
    const observing = engine()
      .observe(source, feed.read())
      .finally(() => feed.end());
    await Promise.race([feed.isRead, observing]);
    return (observation, bytes = NO_BYTES) => feed.add({ observation, bytes, time: clock.now() });
  }
}

/** Observations on their way to the engine. */
class Feed {
  #begin!: () => void;
  readonly isRead = new Promise<void>((resolve) => (this.#begin = resolve));
  readonly #queue: { observed: TimedObservation; taken: () => void }[] = [];
  #wake: (() => void) | undefined;
  #hasEnded = false;

  /** Resolves once the engine has taken it, or has stopped reading. */
  add(observed: TimedObservation): Promise<void> {
    if (this.#hasEnded) return Promise.resolve();
    this.#wake?.();
    return new Promise((taken) => this.#queue.push({ observed, taken }));
  }

  async *read(): AsyncGenerator<TimedObservation> {
    this.#begin();
    while (!this.#hasEnded) {
      const [next] = this.#queue;
      if (!next) await new Promise<void>((wake) => (this.#wake = wake));
      else {
        yield next.observed;
        this.#queue.shift()?.taken();
      }
    }
  }

  end(): void {
    this.#hasEnded = true;
    for (const { taken } of this.#queue.splice(0)) taken();
    this.#wake?.();
  }
}
