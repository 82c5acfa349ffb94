import { hasGrpcFraming } from '../../core/capture/headers';
import { isProtocolHeader, isStructural } from '../../core/capture/masking/mask-record';
import { hasBytes, type Header } from '../../core/capture/records';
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
  /** Set if the string is the value of this header. */
  header?: string;
  /** Moves a body that is written as text to where its format has base64. */
  setBase64?: (base64: string) => void;
}

/** One line of a saved file, in any format, taken apart so that it can be changed. */
export interface SavedLine {
  places: Place[];
  exchange?: unknown;
  /** Whether the exchange ends with it. */
  closes?: boolean;
  /** Set if it has a gRPC request. */
  grpcUrl?: string | undefined;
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
    exchange,
    closes: root.type === 'close' || Boolean(own.close),
    grpcUrl: grpcUrlOf(root.type === 'request' ? root : asObject(root.request)),
    toBytes: () =>
      Buffer.from(
        JSON.stringify(root).slice(before.length, -after.length || undefined) + text.slice(item.length),
      ),
  };
}

function grpcUrlOf({ url, headers }: JsonObject): string | undefined {
  const pairs = (Array.isArray(headers) ? headers : []).map(headerOf);
  return typeof url === 'string' && hasGrpcFraming(pairs) ? url : undefined;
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
function headerOf(header: unknown): Header {
  const { 0: first, 1: second, name = first, value = second } = Object(header) as JsonObject;
  return [String(name), typeof value === 'string' ? value : ''];
}

function placeInHeader(holder: unknown): Place[] {
  const [header, value] = headerOf(holder);
  if (value === '' || isProtocolHeader([header, value])) return [];
  return [{ holder: holder as JsonObject, key: Array.isArray(holder) ? '1' : 'value', header }];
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
    return {
      ...body(key === 'base64', holder.type === 'chunk', holder.isStderr),
      setBase64: (base64) => Object.assign(holder, { text: undefined, base64 }),
    };
  if ((name === 'postData' || name === 'content') && key === 'text')
    return {
      ...body((holder.encoding ?? holder._encoding) === 'base64', name === 'content'),
      setBase64: (text) =>
        Object.assign(holder, { text, [name === 'content' ? 'encoding' : '_encoding']: 'base64' }),
    };
  if (name === '_webSocketMessages' && key === 'data')
    return body(holder.opcode === 2, holder.type === 'receive', holder._isStderr);
  return undefined;
}
