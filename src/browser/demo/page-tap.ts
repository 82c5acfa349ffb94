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
    return new Promise((resolve, reject) => {
      let queue: TimedObservation[] | undefined = [];
      let wake: (() => void) | undefined;
      async function* feed(): AsyncGenerator<TimedObservation> {
        resolve((observation, bytes = NO_BYTES) => {
          queue?.push({ observation, bytes, time: clock.now() });
          wake?.();
        });
        while (queue) {
          if (queue.length === 0) await new Promise<void>((woken) => (wake = woken));
          yield* queue?.splice(0) ?? [];
        }
      }
      void engine()
        .observe({ id: this.#id, address, name, caller, since: clock.now(), route: 'direct' }, feed())
        .catch(reject)
        .finally(() => (queue = undefined));
    });
  }
}
