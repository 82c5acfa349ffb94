import type { Observation, ProtocolId } from '../../capture/records';
import { encodeUtf8 } from '../../framing/bytes';
import { readEnvelope, type Envelope } from '../../framing/json-rpc';
import { NO_BYTES } from '../body-text';
import { protocolOfMessage } from '../detect-protocol';
import { lineBatches } from '../input/lines';
import type { Bytes } from '../input/peek';
import { Problems } from '../input/problems';
import type { TrafficRecording } from '../recording';
import { ObjectFinder, type Found } from './object-finder';
import { Sides } from './senders';

/** Lines of JSON-RPC are what stdio carries, so they are shown as a channel of that kind. */
const ADDRESS = 'stdio:log';
/** How far to look for a first message, and then for one that shows the protocol. */
const SEARCHED = 1000;

type Logged = { envelope: Envelope; prefix: string | undefined };

/** Nothing if the file does not start to hold JSON-RPC soon. */
export async function readJsonRpcLines(
  bytes: Bytes,
  remarks: string[],
): Promise<TrafficRecording | undefined> {
  const troubles = new Problems();
  const messages = messagesIn(bytes, troubles);
  const first: Logged[] = [];
  let protocol: ProtocolId | undefined;
  while (!protocol && first.length < SEARCHED) {
    const next = await messages.next();
    if (next.done) break;
    first.push(next.value);
    protocol = protocolOfMessage(next.value.envelope);
  }
  if (first.length === 0) return undefined;
  remarks.push(
    'A log of messages has no times, so all are shown at 0. Who sent each is inferred from its method and id.',
  );

  async function* sightings(): TrafficRecording['sightings'] {
    const seen = (observation: Observation, body: Uint8Array = NO_BYTES) => ({
      address: ADDRESS,
      observation,
      bytes: body,
      time: 0,
    });
    const request = { type: 'request', connection: '', cause: {}, url: ADDRESS, protocol } as const;
    const sides = new Sides();
    let exchange = 1;
    try {
      yield seen({
        ...request,
        exchange,
        method: 'READ',
        headers: [],
        channel: 'stdio',
        purpose: 'a saved log',
      });
      yield seen({ type: 'response', exchange, status: 200, statusText: 'not in the file', headers: [] });
      for (const source of [first, messages]) {
        for await (const { envelope, prefix } of source) {
          const observation: Observation =
            sides.of(envelope, prefix) === 'server'
              ? { type: 'chunk', exchange: 1 }
              : { ...request, exchange: ++exchange, method: 'SEND', headers: [], carrier: 1 };
          yield seen(observation, encodeUtf8(`${envelope.json.text}\n`));
        }
      }
      remarks.push(...troubles.remarks);
    } finally {
      await messages.return(undefined);
    }
  }
  return { type: 'traffic', blindSpots: ['gaps'], sightings: sightings(), remarks };
}

async function* messagesIn(bytes: Bytes, troubles: Problems): AsyncGenerator<Logged> {
  const finder = new ObjectFinder();
  let hasBegun = false;
  let skipped = 0;
  function* sift(found: Iterable<Found>): Generator<Logged> {
    for (const { line, json, prefix } of found) {
      // Plenty of logs have a "method", so it takes the version to tell that this is JSON-RPC.
      const envelope = json && (hasBegun || json.get('jsonrpc').exists) ? readEnvelope(json) : undefined;
      if (envelope) {
        hasBegun = true;
        yield { envelope, prefix };
      } else {
        skipped++;
        troubles.add(json ? 'Skipped as JSON that is no JSON-RPC message' : 'Skipped as not JSON', line);
      }
    }
  }
  for await (const batch of lineBatches(bytes, troubles)) {
    for (const line of batch) {
      for (const logged of sift(finder.read(line))) yield logged;
      if (!hasBegun && skipped > SEARCHED) return;
    }
  }
  yield* sift(finder.end());
}
