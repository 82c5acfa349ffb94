import type { Entry } from '../../capture/capture';
import type { Observation, BlindSpot } from '../../capture/records';
import { counted } from '../../model/phrases';
import { NO_BYTES } from '../body-text';
import { KnownIds } from '../capture-file/known-ids';
import type { TimedObservation } from '../recording';
import type { Step, Trace } from './exchange';
import type { OwnRecord } from './schema';

export type AddressedSighting = TimedObservation & { address: string };

type Moment = { time: number; order: number } & ({ trace: Trace; step?: Step } | { record: Observation });

/**
 * Weaves the exchanges together by time. Within each, the order stays whatever its times say. `records` name
 * exchanges by the ids that Wirelens gave them, so where there are any, those ids stay.
 */
export async function* sightingsOf(traces: Trace[], records: OwnRecord[]): AsyncGenerator<AddressedSighting> {
  const moments: Moment[] = records.map(({ stamp: [time, order], record }) => ({ time, order, record }));
  let lastId = 0;
  for (const trace of traces) {
    let { time, order = 0 } = trace;
    moments.push({ time, order, trace });
    lastId = Math.max(lastId, trace.request.exchange ?? 0);
    for (const step of trace.steps) {
      time = Math.max(time, step.time);
      order = Math.max(order, step.order ?? 0);
      moments.push({ time, order, trace, step });
      if (step.what.type === 'send') lastId = Math.max(lastId, step.what.exchange ?? 0);
    }
  }
  moments.sort((a, b) => a.time - b.time || a.order - b.order);

  const ids = new Map<Trace | undefined, number>();
  const idOf = ({ exchange }: { exchange?: number }): number =>
    records.length > 0 && exchange !== undefined ? exchange : ++lastId;
  function observe(trace: Trace, what: Step['what'] | undefined): Observation {
    if (what?.type === 'note') return what;
    if (what && what.type !== 'send') return { ...what, exchange: ids.get(trace)! };
    const { connection = '', url, protocol } = trace.request;
    const about = what
      ? { method: 'SEND', url, headers: [], protocol, ...what, carrier: ids.get(trace) }
      : { ...trace.request, carrier: ids.get(trace.carrier), follows: ids.get(trace.follows) };
    const exchange = idOf(about);
    if (!what) ids.set(trace, exchange);
    return { connection, cause: {}, ...about, type: 'request', exchange };
  }
  for (const moment of moments) {
    const { time } = moment;
    if ('record' in moment) yield { address: '', observation: moment.record, bytes: NO_BYTES, time };
    else {
      const { trace, step } = moment;
      const bytes = step?.bytes ?? trace.body;
      yield { address: trace.address!, observation: observe(trace, step?.what), bytes, time };
    }
  }
}

/**
 * The capture that a HAR was written from. Entries that name no connection of it, such as those of version 0.1 or
 * of another tool, get one for each address.
 */
export async function* captureEntries(
  sightings: AsyncIterable<AddressedSighting>,
  startedAt: number,
  blindSpots: BlindSpot[],
  remarks: string[],
): AsyncGenerator<Entry> {
  const ledger = new KnownIds();
  const connections = new Set<string>();
  function* placed({ address, observation }: AddressedSighting): Generator<Observation> {
    if (observation.type === 'connection') connections.add(observation.connection);
    const isKnown = !('connection' in observation) || connections.has(observation.connection);
    if (isKnown || address === '') return yield observation;
    const connection = `${address} `;
    if (!connections.has(connection))
      yield { type: 'connection', connection, address, route: 'direct', blindSpots, isWireOnly: true };
    connections.add(connection);
    yield { ...observation, connection, cause: {} } as Observation;
  }

  let skipped = 0;
  for await (const sighting of sightings) {
    for (const observation of placed(sighting)) {
      const bytes = observation.type === 'connection' ? NO_BYTES : sighting.bytes;
      if (ledger.admit(observation)) skipped++;
      else yield [{ ...observation, at: sighting.time - startedAt }, bytes];
    }
  }
  if (skipped > 0)
    remarks.push(`Skipped ${counted(skipped, 'record')} for depending on one that is missing.`);
}
