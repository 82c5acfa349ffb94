import { isProtocolHeader, isStructural } from '../../core/capture/masking/mask-record';
import { hasBytes } from '../../core/capture/records';
import type { ExportFormat } from '../../core/engine/files/export';
import { OTLP_ENDING } from '../../core/formats/otlp/write';
import { utf8Text } from '../../core/framing/bytes';
import { Json } from '../../core/json/json';
import { asObject, isObject, type JsonObject } from '../../core/json/values';
import { bodyKey } from './batch-mask';

/** A string in a line that may hold a secret. */
export interface Place {
  holder: JsonObject;
  key: string;
  /** Set if the string stands for the bytes of a body. */
  encoding?: 'utf8' | 'base64' | 'latin1';
  /** Names a body that may go on in other places. */
  body?: string | undefined;
}

/** One line of a saved file, in any format, taken apart so that it can be changed. */
export interface SavedLine {
  places: Place[];
  /** The exchange that ends with it. */
  closes?: unknown;
  /** The line, with whatever has been put in its places. */
  toBytes(): Buffer;
}

/** What makes JSON of a HAR's or an OTLP file's first line, and of a HAR's last. */
const AFTER_OPENING: Record<ExportFormat, string> = { wirelens: '', har: ']}}', otlp: OTLP_ENDING.trim() };
export const BEFORE_HAR_ENDING = '{"log":{"entries":[';

/** The members in which the formats have words, ids and times of their own. */
const OF_FORMAT =
  /^(format|creator|startedDateTime|_?encoding|_resourceType|scope|key|intValue|\w*(traceId|[sS]panId|UnixNano))$/;
const HEADERS = /^((_|added)?headers|trailers)$/i;

export function savedLine(bytes: Buffer, format: ExportFormat): SavedLine {
  const text = utf8Text(bytes) ?? '';
  const item = text.trimEnd().replace(/,$/, '');
  const before = item.startsWith(']') ? BEFORE_HAR_ENDING : '';
  const after = item.endsWith('[') ? AFTER_OPENING[format] : '';
  const root = Json.tryParse(before + item + after)?.value;
  if (!isObject(root)) return damagedLine(bytes);
  const own = asObject(root._wirelens);
  const exchange = root.exchange ?? own.exchange;
  return {
    places: placesIn(root, exchange),
    closes: root.type === 'close' || own.close ? exchange : undefined,
    toBytes: () =>
      Buffer.from(
        JSON.stringify(root).slice(before.length, -after.length || undefined) + text.slice(item.length),
      ),
  };
}

function damagedLine(bytes: Buffer): SavedLine {
  const holder = { text: bytes.toString('latin1') };
  return {
    places: [{ holder, key: 'text', encoding: 'latin1' }],
    toBytes: () => Buffer.from(holder.text, 'latin1'),
  };
}

/** Every string counts unless it is known to be our own, so a new member is safe from the start. */
function placesIn(root: JsonObject, exchange: unknown): Place[] {
  const places: Place[] = [];
  function visit(holder: JsonObject, name: string): void {
    // An OTLP file is known by this attribute.
    if (holder.key === 'service.name') return;
    for (const key in holder) {
      const value = holder[key];
      if (!value || typeof value === 'number' || OF_FORMAT.test(key) || isStructural(key, holder)) continue;
      if (typeof value === 'string') {
        if (key !== 'mimeType' || !isProtocolHeader(['content-type', value]))
          places.push({ holder, key, ...asBody(holder, key, name, exchange) });
      } else if (Array.isArray(value) && HEADERS.test(key)) places.push(...value.flatMap(placeInHeader));
      else if (typeof value === 'object') visit(value as JsonObject, Array.isArray(holder) ? name : key);
    }
  }
  visit(root, '');
  return places;
}

/** A capture file has a pair for each header, and a HAR has an object. */
function placeInHeader(header: unknown): Place[] {
  const holder = Object(header) as JsonObject;
  const [name, key] = Array.isArray(header) ? [holder[0], '1'] : [holder.name, 'value'];
  const value = holder[key];
  return typeof value !== 'string' || isProtocolHeader([String(name), value]) ? [] : [{ holder, key }];
}

/** `name` is that of the member which has the holder. */
function asBody(
  holder: JsonObject,
  key: string,
  name: string,
  exchange: unknown,
): Partial<Place> | undefined {
  const body = (isBase64: boolean, isResponse: boolean, isStderr?: unknown): Partial<Place> => ({
    encoding: isBase64 ? 'base64' : 'utf8',
    body: isResponse ? bodyKey(exchange, isStderr === true) : undefined,
  });
  if (hasBytes(holder.type) && (key === 'text' || key === 'base64'))
    return body(key === 'base64', holder.type === 'chunk', holder.isStderr);
  if ((name === 'postData' || name === 'content') && key === 'text')
    return body((holder.encoding ?? holder._encoding) === 'base64', name === 'content');
  if (name === '_webSocketMessages' && key === 'data')
    return body(holder.opcode === 2, holder.type === 'receive', holder._isStderr);
  return undefined;
}
