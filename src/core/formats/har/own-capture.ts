import type { Entry } from '../../capture/capture';
import type { BlindSpot, Observation } from '../../capture/records';
import { counted } from '../../model/phrases';
import { NO_BYTES } from '../body-text';
import { Ledger } from '../capture-file/ledger';
import type { AddressedSighting } from './sightings';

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
  const ledger = new Ledger();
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
