import type { CaptureRecording, Recording, TrafficRecording } from '../formats/recording';
import { capacityText } from '../model/limits';
import { Line } from '../net/line';
import { paced } from '../net/pacing';
import { Witness } from '../net/witness';
import type { EngineContext } from './context';
import { loadProtocols, onlookersFor } from './protocols';

const FULL = `${capacityText()} The rest of the file was not read.`;

export interface LoadingApi {
  /** Fills an empty capture. Nothing is attached that could send. */
  load(recording: Recording): Promise<void>;
}

export function loadingApi({ recorder }: EngineContext): LoadingApi {
  async function replay({ entries, startedAt, remarks }: CaptureRecording): Promise<void> {
    for await (const entry of paced(entries, recorder.clock)) {
      if (recorder.isFull) return void remarks.push(FULL);
      recorder.replay(entry, startedAt);
    }
  }

  async function witness({ sightings, blindSpots, remarks }: TrafficRecording): Promise<void> {
    const witnesses = new Map<string, Witness>();
    for await (const { address, observation, bytes, time } of paced(sightings, recorder.clock)) {
      if (recorder.isFull) return void remarks.push(FULL);
      recorder.asOf(time, () => {
        if (!witnesses.has(address)) {
          const line = new Line(recorder, new URL(address), {
            headers: [],
            pins: {},
            route: 'direct',
            blindSpots,
            isObserved: true,
          });
          witnesses.set(address, new Witness(line, onlookersFor(line)));
        }
        witnesses.get(address)!.see(observation, bytes);
      });
    }
  }

  return {
    async load(recording) {
      await loadProtocols();
      await (recording.type === 'capture' ? replay(recording) : witness(recording));
    },
  };
}
