import { Changes } from '../../../core/engine/changes';
import type { Hub } from '../../../core/intercept/hub';
import type { TapInterceptor } from '../../../core/intercept/interceptor';
import { LIMITS } from '../../../core/model/limits';
import { originOf } from '../../../core/net/address';
import type { HttpRequest, Network } from '../../../core/net/ports';
import type { TapListing } from '../../../core/relay/messages';
import type { Dialer } from '../../network/dial/dialer';
import { nodeNetwork } from '../../network/node-network';
import type { LogFile } from '../../tap/log-file';

/** A client that keeps restarting its server must not use up the companion's files or disk. */
const MAX_ENDED_TAPS = 100;

/** How long the taps of the last host are waited for. */
const REJOIN_MS = 1000;

/** A tap in this process. */
export interface LocalTap {
  log: LogFile;
  dialer?: Dialer | undefined;
  interceptor?: TapInterceptor | undefined;
}

export interface ListedTap {
  log: LogFile;
  /** Reaches the tap's server as the tap does, with its certificates and proxy. */
  network: Pick<Network, 'send'>;
  /** Only for a tap in another process. Resolves once `log` has all that the tap has now, or the tap is found to be stuck. */
  catchUp?: () => Promise<void>;
}

/** It reaches the tap's own server, and nothing else. */
export function networkOf({ log, dialer }: LocalTap): Network {
  const network = nodeNetwork({ dialer });
  return {
    ...network,
    send(request, signal) {
      for (const address of [log.info.address, ...log.grpcOrigins]) network.trust(address);
      return network.send(request, signal);
    },
  };
}

/** The taps that a companion shows: those that are running, and the latest that have ended. */
export class TapList {
  /** Any log has grown, or the list has changed. */
  readonly changes = new Changes();
  /** The logs that each open feed has yet to finish. */
  readonly readers = new Set<{ has(log: LogFile): boolean }>();
  /** Feeds end once they have what there is. */
  isClosed = false;
  readonly #hub: Hub;
  readonly #onListed: () => void;
  readonly #taps = new Map<string, ListedTap>();

  constructor(hub: Hub, onListed: () => void) {
    this.#hub = hub;
    this.#onListed = onListed;
  }

  get all(): ListedTap[] {
    return [...this.#taps.values()];
  }

  get listings(): TapListing[] {
    return this.all.map(({ log, catchUp }) => ({ ...log.info, isRunning: !log.ending, isHosted: !catchUp }));
  }

  /** Shows a tap of this process, and gives it the hub's rules. */
  add(tap: LocalTap): void {
    const { log, interceptor } = tap;
    const member = interceptor && this.#hub.join(log.info.id, interceptor, interceptor.settings.rules);
    if (interceptor) interceptor.hub = member;
    void this.list({ log, network: networkOf(tap) }).then(() => member?.leave());
  }

  /** Resolves once its log has ended, or it is no longer listed. */
  async list(tap: ListedTap): Promise<void> {
    const { log } = tap;
    this.#taps.set(log.info.id, tap);
    this.#announce();
    for (let version = -1; this.#taps.get(log.info.id) === tap; this.changes.announce()) {
      if (log.ending) return this.#announce();
      version = await log.changes.after(version);
    }
  }

  /** A reader that began before these taps had joined would get their earlier rows out of order. */
  async awaitRejoin(ids: string[]): Promise<void> {
    const deadline = AbortSignal.timeout(REJOIN_MS);
    deadline.onabort = () => this.changes.announce();
    for (let version = -1; !deadline.aborted && !this.isClosed && ids.some((id) => !this.#taps.has(id));)
      version = await this.changes.after(version);
  }

  /** The taps go on with another companion, so none of them has ended. */
  clear(): void {
    const taps = this.all;
    this.#taps.clear();
    for (const { log } of taps) log.changes.announce();
    this.#announce();
  }

  close(): void {
    this.isClosed = true;
    this.changes.announce();
  }

  /** For a request that the user makes on a tap's behalf, such as the cancel of a task. */
  networkFor({ tap: id = '', url, channel }: HttpRequest): ListedTap['network'] | undefined {
    const tap = this.#taps.get(id);
    const isForItsServer = tap && channel !== 'webhook' && originOf(url) === originOf(tap.log.info.address);
    return isForItsServer ? tap.network : undefined;
  }

  #announce(): void {
    let [count, size] = [0, 0];
    for (const { log } of this.all
      .filter((tap) => tap.log.ending)
      .sort((a, b) => b.log.latest - a.log.latest)) {
      const fits = ++count <= MAX_ENDED_TAPS && (size += log.size) <= LIMITS.captureBytes;
      if (fits || count === 1 || [...this.readers].some((reader) => reader.has(log))) continue;
      this.#taps.delete(log.info.id);
      void log.discard();
    }
    this.changes.announce();
    this.#onListed();
  }
}
