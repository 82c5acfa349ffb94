import type { TimedObservation } from '../../formats/recording';
import type { Network } from '../../net/ports';
import type { EngineContext } from '../context';
import type { TapFollower, TapSource } from './tap-follower';

export interface TapApi {
  /** Records another client's traffic with a server, until the feed ends or the user disconnects. */
  observe(source: TapSource, feed: AsyncIterable<TimedObservation>): Promise<void>;
  /** Records a companion's taps until it stops. With the next companion, each goes on where it was. */
  followTaps(relay: Network, options?: { isSnapshot?: boolean; onCaughtUp?(): void }): Promise<void>;
  /** Ends the connections of those taps that no companion is going to bring back. */
  giveUpOnTaps(isLost: (id: string) => boolean): Promise<void>;
}

export function tapApi(context: EngineContext): TapApi {
  let loading: Promise<TapFollower> | undefined;
  const follower = (): Promise<TapFollower> =>
    (loading ??= Promise.all([import('./tap-follower'), context.protocols.loadAll()]).then(
      ([{ TapFollower }, modules]) => new TapFollower(context, modules),
    ));
  return {
    observe: async (source, feed) => (await follower()).observe(source, feed),
    followTaps: async (relay, options) => (await follower()).follow(relay, options),
    giveUpOnTaps: async (isLost) => (await loading)?.giveUp(isLost),
  };
}
