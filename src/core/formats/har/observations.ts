import type { Entry } from '../../capture/capture';
import type { Observation, BlindSpot } from '../../capture/records';
import { NO_BYTES } from '../../framing/bytes';
import { extended } from '../../json/values';
import { counted } from '../../model/phrases';
import { KnownIds } from '../capture-file/known-ids';
import type { AddressedObservation, TrafficRecording } from '../recording';
import type { Step, Flow } from './flow';
import type { OwnRecord } from './schema';

const BATCH_MOMENTS = 64;

type Batches = TrafficRecording['observations'];

/** A flow stands for its request. */
type Moment = Flow | Step | ({ time: number; order: number } & Omit<OwnRecord, 'stamp'>);

/** Each flow keeps its own order, even if its times go back. */
function momentsOf(flows: Flow[], records: OwnRecord[]): Moment[] {
  const moments: Moment[] = records.map(({ stamp: [time, order], ...own }) => ({ time, order, ...own }));
  for (const flow of flows) {
    let { time, order = 0 } = flow;
    moments.push(flow);
    for (const step of flow.steps) {
      step.time = time = Math.max(time, step.time);
      step.order = order = Math.max(order, step.order);
      step.flow = flow;
      moments.push(step);
    }
  }
  return moments.sort((a, b) => a.time - b.time || (a.order ?? 0) - (b.order ?? 0));
}

/**
 * Merges the flows into one sequence by time. `records` refer to exchanges by the ids that Wirelens gave them, so if
 * there are any records, those ids are kept.
 */
export function observationsOf(flows: Flow[], records: OwnRecord[]): Batches {
  const moments = momentsOf(flows, records);
  const keepsIds = records.length > 0;
  const ownIdOf = (moment: Moment): number | undefined =>
    'request' in moment
      ? moment.request.exchange
      : 'what' in moment && moment.what.type === 'send'
        ? moment.what.exchange
        : 0;
  const lastId = moments.reduce((last, moment) => Math.max(last, ownIdOf(moment) ?? 0), 0);
  return played(moments.reverse(), keepsIds, lastId);
}

/** It takes the moments from the end of the list, so that each flow's memory is free once it has been played. */
async function* played(moments: Moment[], keepsIds: boolean, lastId: number): Batches {
  const idOf = ({ exchange }: { exchange?: number }): number =>
    keepsIds && exchange !== undefined ? exchange : ++lastId;
  function observe(flow: Flow, what: Step['what'] | undefined): Observation {
    if (what?.type === 'note') return what;
    if (what && what.type !== 'send') return extended(what, { exchange: flow.id! });
    const { connection = '', url, protocol } = flow.request;
    if (what) {
      const exchange = idOf(what);
      return {
        connection,
        cause: {},
        method: 'SEND',
        url,
        headers: [],
        protocol,
        ...what,
        carrier: flow.id,
        type: 'request',
        exchange,
      };
    }
    const [carrier, follows] = [flow.carrier?.id, flow.follows?.id];
    const exchange = (flow.id = idOf(flow.request));
    return Object.assign({ connection, cause: {} }, flow.request, {
      carrier,
      follows,
      type: 'request' as const,
      exchange,
    });
  }
  function play(moment: Moment): AddressedObservation {
    const { time } = moment;
    if ('record' in moment) return { address: '', observation: moment.record, bytes: moment.bytes, time };
    if ('request' in moment)
      return { address: moment.address!, observation: observe(moment, undefined), bytes: moment.body, time };
    const { flow, what, bytes } = moment;
    return { address: flow!.address!, observation: observe(flow!, what), bytes, time };
  }
  while (moments.length > 0) yield moments.splice(-BATCH_MOMENTS).reverse().map(play);
}

/**
 * Rebuilds the capture that Wirelens wrote a HAR from. Entries that name none of its connections, such as those of
 * version 0.1 or of another tool, get a new connection for each address.
 */
export async function* captureEntries(
  observations: Batches,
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
  for await (const batch of observations) {
    for (const observed of batch)
      for (const observation of withConnection(observed)) {
        const bytes = observation.type === 'connection' ? NO_BYTES : observed.bytes;
        if (knownIds.admit(observation)) skipped++;
        else yield [extended(observation, { at: observed.time - startedAt }), bytes];
      }
  }
  if (skipped > 0)
    remarks.push(`Skipped ${counted(skipped, 'record')} for depending on one that is missing.`);
}
