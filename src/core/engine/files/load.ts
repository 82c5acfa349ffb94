import type { CaptureRecord, ConnectionRecord, Vantage } from '../../capture/records';
import type { CaptureRecording, Recording, TrafficRecording } from '../../formats/recording';
import { capacityText } from '../../model/limits';
import { LiveConnection } from '../../net/client/live-connection';
import { TrafficRecorder } from '../../net/client/traffic-recorder';
import { paced } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';
import { loadProtocols, tapObserversFor } from '../protocols';

const FULL = `${capacityText()} The rest of the file was not read.`;

export interface LoadingApi {
  /** Fills an empty capture. Nothing is attached that could send. */
  load(recording: Recording): Promise<void>;
}

export function loadingApi({ recorder }: EngineContext): LoadingApi {
  function witnessFor(address: string, { route, blindSpots }: Vantage): TrafficRecorder {
    const options = { headers: [], pins: {}, route, blindSpots, isObserved: true };
    const live = new LiveConnection(recorder, new URL(address), options);
    return new TrafficRecorder(live, tapObserversFor(live));
  }

  async function replay({ entries, startedAt, remarks }: CaptureRecording): Promise<void> {
    const connections = new Map<string, ConnectionRecord>();
    // Once a witness gives out ids, the file's own might clash with them, so all that follows goes through one.
    const witnesses = new Map<string, TrafficRecorder>();
    const byExchange = new Map<number, TrafficRecorder>();
    let isWireOnly = false;

    function see({ at: _at, ...observation }: CaptureRecord, bytes: Uint8Array): void {
      if (!('connection' in observation)) {
        if ('exchange' in observation) byExchange.get(observation.exchange)?.see(observation, bytes);
        return;
      }
      const { connection } = observation;
      const about = connections.get(connection)!;
      if (!witnesses.has(connection)) witnesses.set(connection, witnessFor(about.address, about));
      if (observation.type === 'request') byExchange.set(observation.exchange, witnesses.get(connection)!);
      witnesses.get(connection)!.see(observation, bytes);
    }

    for await (const entry of paced(entries, recorder.clock)) {
      if (recorder.isFull) return void remarks.push(FULL);
      const [record, bytes] = entry;
      if (record.type === 'connection') {
        connections.set(record.connection, record);
        isWireOnly ||= record.isWireOnly === true;
      }
      if (isWireOnly) recorder.asOf(startedAt + record.at, () => see(record, bytes));
      else recorder.replay(entry, startedAt);
    }
  }

  async function witness({ sightings, blindSpots, remarks }: TrafficRecording): Promise<void> {
    const witnesses = new Map<string, TrafficRecorder>();
    for await (const { address, observation, bytes, time } of paced(sightings, recorder.clock)) {
      if (recorder.isFull) return void remarks.push(FULL);
      recorder.asOf(time, () => {
        if (!witnesses.has(address))
          witnesses.set(address, witnessFor(address, { route: 'direct', blindSpots }));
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
