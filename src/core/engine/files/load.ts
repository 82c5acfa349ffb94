import type { CaptureRecord, ConnectionRecord, TapNames, Vantage } from '../../capture/records';
import type { CaptureRecording, Recording, TrafficRecording } from '../../formats/recording';
import { loadGrpc } from '../../a2a/bindings/load-grpc';
import { isGrpcRequest } from '../../model/exchanges/grpc';
import { capacityText } from '../../model/limits';
import { TrafficRecorder } from '../../net/client/traffic-recorder';
import { startSlice } from '../../net/ports/time-slices';
import type { EngineContext } from '../context';

const FULL = `${capacityText()} The rest of the file was not read.`;

export interface LoadingApi {
  /** Fills an empty capture from a file or from storage. Loading never sends anything. */
  load(recording: Recording): Promise<void>;
}

export function loadingApi({
  recorder,
  protocols,
}: Pick<EngineContext, 'recorder' | 'protocols'>): LoadingApi {
  const trafficRecorderFor = (
    address: string,
    { route, blindSpots, name, caller }: Vantage & TapNames,
  ): TrafficRecorder =>
    new TrafficRecorder(recorder, protocols.modules, { address, route, blindSpots, name, caller });

  /** A file too is read no faster than it is stored, or all of it would pile up in memory. */
  const nextSlice = (): Promise<() => boolean> => recorder.takeBreak().then(() => startSlice(recorder.clock));

  async function replay({ entries, startedAt, remarks }: CaptureRecording): Promise<void> {
    const connections = new Map<string, ConnectionRecord>();
    // Once a TrafficRecorder gives out ids, the file's own might clash, so all later records go through one.
    const recorders = new Map<string, TrafficRecorder>();
    const byExchange = new Map<number, TrafficRecorder>();
    let isWireOnly = false;

    function see({ at: _at, ...observation }: CaptureRecord, bytes: Uint8Array): void {
      if (!('connection' in observation)) {
        if ('exchange' in observation) byExchange.get(observation.exchange)?.see(observation, bytes);
        return;
      }
      const { connection } = observation;
      const about = connections.get(connection)!;
      if (!recorders.has(connection)) recorders.set(connection, trafficRecorderFor(about.address, about));
      if (observation.type === 'request') byExchange.set(observation.exchange, recorders.get(connection)!);
      recorders.get(connection)!.see(observation, bytes);
    }

    let mustPause = startSlice(recorder.clock);
    for await (const entry of entries) {
      if (mustPause()) mustPause = await nextSlice();
      if (recorder.isFull) return void remarks.push(FULL);
      const [record, bytes] = entry;
      if (record.type === 'connection') {
        connections.set(record.connection, record);
        isWireOnly ||= record.isWireOnly === true;
      }
      if (isGrpcRequest(record)) await loadGrpc();
      if (isWireOnly) recorder.asOf(startedAt + record.at, () => see(record, bytes));
      else recorder.replay(entry, startedAt);
    }
  }

  async function importTraffic({ observations, blindSpots, remarks }: TrafficRecording): Promise<void> {
    const recorders = new Map<string, TrafficRecorder>();
    let mustPause = startSlice(recorder.clock);
    for await (const batch of observations)
      for (const { address, observation, bytes, time } of batch) {
        if (mustPause()) mustPause = await nextSlice();
        if (recorder.isFull) return void remarks.push(FULL);
        if (isGrpcRequest(observation)) await loadGrpc();
        recorder.asOf(time, () => {
          if (!recorders.has(address))
            recorders.set(address, trafficRecorderFor(address, { route: 'direct', blindSpots }));
          recorders.get(address)!.see(observation, bytes);
        });
      }
  }

  return {
    async load(recording) {
      await protocols.loadAll();
      await (recording.type === 'capture' ? replay(recording) : importTraffic(recording));
    },
  };
}
