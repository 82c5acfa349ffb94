import type { Diagnosis, Route, TapNames } from '../../capture/records';
import type { TimedObservation } from '../../formats/recording';
import { capacityText } from '../../model/limits';
import { watchTappedAnswers } from '../../net/client/answer-watchdog';
import { TrafficRecorder } from '../../net/client/traffic-recorder';
import { watchStalls } from '../../net/client/watchdogs';
import { inSlices } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';

export interface TapSource extends TapNames {
  id?: string;
  /** The server's. */
  address: string;
  /** When the tap started, in milliseconds since 1970. */
  since: number;
  /** How the user's own requests reach the server. The default is `relay`. */
  route?: Route;
}

export interface TapApi {
  /** Records another client's traffic with a server, until the feed ends or the user disconnects. */
  observe(source: TapSource, feed: AsyncIterable<TimedObservation>): Promise<void>;
}

const captureFull = (): Diagnosis => ({
  title: 'The capture is full',
  step: 'Recording the traffic',
  cause: `${capacityText()} Traffic still passes.`,
  action: 'To record more, start the tap again.',
});

export function tapApi({ recorder, protocols, active }: EngineContext): TapApi {
  return {
    async observe({ id, address, since, name, caller, route = 'relay' }, feed) {
      const modules = await protocols.loadAll();
      const source = { address, name, caller, route, pins: { route } };
      const tap = recorder.asOf(since, () => new TrafficRecorder(recorder, modules, source));
      const { live } = tap;
      active.set(live.connection.id, { live, tap, tapId: id });
      // The feed may lag far behind our clock, and a note must not be dated later than the feed's next record.
      let lag = recorder.clock.now() - since;
      const feedTime = (): number => recorder.clock.now() - lag;
      watchStalls(live, feedTime);
      watchTappedAnswers(live, feedTime);

      let end: { diagnosis?: Diagnosis | undefined } | undefined;
      for await (const { observation, bytes, time } of inSlices(feed, recorder.clock)) {
        if (live.isClosed) return;
        lag = recorder.clock.now() - time;
        if (observation.type === 'status') end = observation;
        else if (recorder.isFull) end = { diagnosis: captureFull() };
        if (end) break;
        recorder.asOf(time, () => tap.see(observation, bytes));
      }
      active.delete(live.connection.id);
      const rows = end ? 'Its rows stay.' : 'Its last rows may not have reached the page.';
      if (!end?.diagnosis) live.note('the tap has ended', rows);
      live.setStatus({ phase: 'closed', diagnosis: end?.diagnosis });
      live.close();
    },
  };
}
