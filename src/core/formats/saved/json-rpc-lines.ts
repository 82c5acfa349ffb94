import type { Observation, ProtocolId } from '../../capture/records';
import { encodePooled, NO_BYTES } from '../../framing/bytes';
import { parseAhead } from '../../framing/decode';
import { readEnvelope, type Envelope } from '../../framing/json-rpc';
import { extended } from '../../json/values';
import { protocolOfMessage } from '../detect-protocol';
import { lineBatches, type Line } from '../input/lines';
import type { Bytes } from '../input/peek';
import { Problems } from '../input/problems';
import type { AddressedObservation, TrafficRecording } from '../recording';
import { ObjectFinder, type Found } from './object-finder';
import { Senders } from './senders';

/** Lines of JSON-RPC are what stdio carries, so they are shown as a channel of that kind. */
const ADDRESS = 'stdio:log';
/** How far to look for a first message, and then for one that shows the protocol. */
const SEARCH_LIMIT = 1000;

type Logged = { envelope: Envelope; prefix: string | undefined };

/** Reads a log of JSON-RPC messages. Resolves to undefined if there is none near the start of the file. */
export async function readJsonRpcLines(
  bytes: Bytes,
  remarks: string[],
): Promise<TrafficRecording | undefined> {
  const problems = new Problems();
  const messages = messagesIn(bytes, problems);
  const first: Logged[] = [];
  let protocol: ProtocolId | undefined;
  while (!protocol && first.length < SEARCH_LIMIT) {
    const next = await messages.next();
    if (next.done) break;
    for (const logged of next.value)
      if (first.push(logged) <= SEARCH_LIMIT) protocol ??= protocolOfMessage(logged.envelope);
  }
  if (first.length === 0) return undefined;
  remarks.push(
    'A log of messages has no times, so all are shown at 0. Who sent each is inferred from its method and id.',
  );

  async function* observations(): TrafficRecording['observations'] {
    const seen = (observation: Observation, body: Uint8Array = NO_BYTES) => ({
      address: ADDRESS,
      observation,
      bytes: body,
      time: 0,
    });
    const request = { type: 'request', connection: '', cause: {}, url: ADDRESS, protocol } as const;
    const senders = new Senders();
    let exchange = 1;
    function* observed(batch: Iterable<Logged>): Generator<AddressedObservation> {
      for (const { envelope, prefix } of batch) {
        const observation: Observation =
          senders.of(envelope, prefix) === 'server'
            ? { type: 'chunk', exchange: 1 }
            : extended(request, { exchange: ++exchange, method: 'SEND', headers: [], carrier: 1 });
        parseAhead(envelope.json);
        yield seen(observation, encodePooled(`${envelope.json.text}\n`));
      }
    }
    try {
      yield [
        seen({ ...request, exchange, method: 'READ', headers: [], channel: 'stdio', purpose: 'a saved log' }),
        seen({ type: 'response', exchange, status: 200, statusText: 'not in the file', headers: [] }),
      ];
      yield observed(first.splice(0));
      for await (const batch of messages) yield observed(batch);
      remarks.push(...problems.remarks);
    } finally {
      await messages.return(undefined);
    }
  }
  return { type: 'traffic', blindSpots: ['gaps'], observations: observations(), remarks };
}

async function* messagesIn(bytes: Bytes, problems: Problems): AsyncGenerator<Iterable<Logged>> {
  const finder = new ObjectFinder();
  let hasBegun = false;
  let skipped = 0;
  function* messagesAmong(found: Iterable<Found>): Generator<Logged> {
    for (const { line, json, prefix } of found) {
      // Many other logs have a "method" too, so the first message must have "jsonrpc".
      const envelope = json && (hasBegun || json.get('jsonrpc').exists) ? readEnvelope(json) : undefined;
      if (envelope) {
        hasBegun = true;
        yield { envelope, prefix };
      } else {
        skipped++;
        problems.add(json ? 'Skipped as not a JSON-RPC message' : 'Skipped as not JSON', line);
      }
    }
  }
  const isHopeless = (): boolean => !hasBegun && skipped > SEARCH_LIMIT;
  function* messagesOn(lines: Line[]): Generator<Logged> {
    for (const line of lines) if (!isHopeless()) yield* messagesAmong(finder.read(line));
  }
  for await (const batch of lineBatches(bytes, problems)) {
    yield messagesOn(batch);
    if (isHopeless()) return;
  }
  yield messagesAmong(finder.end());
}
