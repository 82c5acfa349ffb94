import { version } from '../../../../package.json';
import type { Entry } from '../../capture/capture';
import type { BlindSpot } from '../../capture/records';
import type { CaptureInfo } from '../recording';
import { entryText, type Held } from './entry-text';

const PIECE_LENGTH = 65_536;

/** HAR 1.2. An entry is written when its exchange ends, so only open ones are held. Readers sort by time. */
export async function* harText(info: CaptureInfo, entries: AsyncIterable<Entry>): AsyncGenerator<string> {
  const log = { version: '1.2', creator: { name: 'Wirelens', version }, comment: info.name };
  let text = `{"log":${JSON.stringify(log).slice(0, -1)},"entries":[`;
  let separator = '\n';
  for await (const held of exchangesIn(entries)) {
    text += separator;
    separator = ',\n';
    for (const piece of entryText(held, info.startedAt)) {
      text += piece;
      if (text.length < PIECE_LENGTH) continue;
      yield text;
      text = '';
    }
  }
  yield `${text}\n]}}\n`;
}

async function* exchangesIn(entries: AsyncIterable<Entry>): AsyncGenerator<Held> {
  const connections = new Map<string, { address?: string; blindSpots: BlindSpot[] }>();
  const open = new Map<number | undefined, Held>();
  let order = 0;
  for await (const [record, bytes] of entries) {
    order++;
    if (record.type === 'connection' || record.type === 'route') {
      connections.set(record.connection, { ...connections.get(record.connection), ...record });
    } else if (record.type === 'request') {
      const carrier = open.get(record.carrier);
      const request = { record, bytes, order };
      const { address = record.url, blindSpots = [] } = connections.get(record.connection) ?? {};
      if (carrier?.request.record.channel) carrier.parts.push(request);
      else open.set(record.exchange, { address, blindSpots, request, parts: [] });
    } else if ('exchange' in record && open.has(record.exchange)) {
      const held = open.get(record.exchange)!;
      if (record.type === 'response') held.response = { record, bytes, order };
      if (record.type === 'chunk') held.parts.push({ record, bytes, order });
      if (record.type !== 'close') continue;
      open.delete(record.exchange);
      yield { ...held, close: { record, bytes, order } };
    }
  }
  yield* open.values();
}
