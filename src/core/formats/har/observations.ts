import type { Entry } from '../../capture/capture';
import type { Observation, BlindSpot } from '../../capture/records';
import { NO_BYTES } from '../../framing/bytes';
import { counted } from '../../model/phrases';
import { KnownIds } from '../capture-file/known-ids';
import type { AddressedObservation } from '../recording';
import type { Step, Flow } from './flow';
import type { OwnRecord } from './schema';

type Moment = { time: number; order: number } & ({ flow: Flow; step?: Step } | Omit<OwnRecord, 'stamp'>);

/**
 * Merges the flows into one sequence by time. Each flow keeps its own order, even if its times go back. `records` refer
 * to exchanges by the ids that Wirelens gave them, so if there are any records, those ids are kept.
 */
export async function* observationsOf(
  flows: Flow[],
  records: OwnRecord[],
): AsyncGenerator<AddressedObservation> {
  const moments: Moment[] = records.map(({ stamp: [time, order], ...own }) => ({ time, order, ...own }));
  let lastId = 0;
  for (const flow of flows) {
    let { time, order = 0 } = flow;
    moments.push({ time, order, flow });
    lastId = Math.max(lastId, flow.request.exchange ?? 0);
    for (const step of flow.steps) {
      time = Math.max(time, step.time);
      order = Math.max(order, step.order ?? 0);
      moments.push({ time, order, flow, step });
      if (step.what.type === 'send') lastId = Math.max(lastId, step.what.exchange ?? 0);
    }
  }
  moments.sort((a, b) => a.time - b.time || a.order - b.order);

  const ids = new Map<Flow | undefined, number>();
  const idOf = ({ exchange }: { exchange?: number }): number =>
    records.length > 0 && exchange !== undefined ? exchange : ++lastId;
  function observe(flow: Flow, what: Step['what'] | undefined): Observation {
    if (what?.type === 'note') return what;
    if (what && what.type !== 'send') return { ...what, exchange: ids.get(flow)! };
    const { connection = '', url, protocol } = flow.request;
    const about = what
      ? { method: 'SEND', url, headers: [], protocol, ...what, carrier: ids.get(flow) }
      : { ...flow.request, carrier: ids.get(flow.carrier), follows: ids.get(flow.follows) };
    const exchange = idOf(about);
    if (!what) ids.set(flow, exchange);
    return { connection, cause: {}, ...about, type: 'request', exchange };
  }
  for (const moment of moments) {
    const { time } = moment;
    if ('record' in moment) yield { address: '', observation: moment.record, bytes: moment.bytes, time };
    else {
      const { flow, step } = moment;
      const bytes = step?.bytes ?? flow.body;
      yield { address: flow.address!, observation: observe(flow, step?.what), bytes, time };
    }
  }
}

/**
 * Rebuilds the capture that Wirelens wrote a HAR from. Entries that name none of its connections, such as those of
 * version 0.1 or of another tool, get a new connection for each address.
 */
export async function* captureEntries(
  observations: AsyncIterable<AddressedObservation>,
  startedAt: number,
  blindSpots: BlindSpot[],
  remarks: string[],
): AsyncGenerator<Entry> {
  const knownIds = new KnownIds();
  const connections = new Set<string>();
  function* withConnection({ address, observation }: AddressedObservation): Generator<Observation> {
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
  for await (const observed of observations) {
    for (const observation of withConnection(observed)) {
      const bytes = observation.type === 'connection' ? NO_BYTES : observed.bytes;
      if (knownIds.admit(observation)) skipped++;
      else yield [{ ...observation, at: observed.time - startedAt }, bytes];
    }
  }
  if (skipped > 0)
    remarks.push(`Skipped ${counted(skipped, 'record')} for depending on one that is missing.`);
}
