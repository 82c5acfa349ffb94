import type { Observation, Route } from '../capture/records';
import { Line } from '../net/line';
import { Witness } from '../net/witness';
import type { EngineContext } from './context';
import { onlookersFor } from './protocols';

/** Something that another party saw, and the clock time at which it did. */
export interface Sighted {
  observation: Observation;
  bytes: Uint8Array;
  time: number;
}

export interface ObservationApi {
  /** Shows someone else's traffic with the server at an address, until the feed ends or the user disconnects. */
  observe(address: string, route: Route, since: number, feed: AsyncIterable<Sighted>): Promise<void>;
}

const WORK_SLICE_MS = 8;

export function observationApi({ recorder, live }: EngineContext): ObservationApi {
  return {
    async observe(address, route, since, feed) {
      const { clock } = recorder;
      const options = { headers: [], pins: { route }, route, isObserved: true };
      const line = recorder.asOf(since, () => new Line(recorder, new URL(address), options));
      const witness = recorder.asOf(since, () => new Witness(line, onlookersFor(line)));
      live.set(line.connection.id, { line, witness, rawPilots: new Map() });

      let sliceEnd = clock.now() + WORK_SLICE_MS;
      for await (const { observation, bytes, time } of feed) {
        if (line.isClosed) return;
        recorder.asOf(time, () => witness.see(observation, bytes));
        if (clock.now() < sliceEnd) continue;
        await clock.nextTask();
        sliceEnd = clock.now() + WORK_SLICE_MS;
      }
      live.delete(line.connection.id);
      line.note('the tap has ended', 'Its rows stay.');
      line.setStatus({ phase: 'closed' });
      line.close();
    },
  };
}
