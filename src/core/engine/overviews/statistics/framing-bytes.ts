/** What a transport adds to the payloads that it carries. */
import type { Header, Side } from '../../../capture/records';
import type { Exchange } from '../../../model/exchanges/exchange';

const [LF, CR, SPACE, COLON] = [0x0a, 0x0d, 0x20, 0x3a];
const DATA = [0x64, 0x61, 0x74, 0x61];

/**
 * The length of an SSE event's data, as a client would join it, and of the comments among its lines.
 * It runs for every event of a flood and needs bytes, not text, so it does not use the parser.
 */
export function sseBytes(bytes: Uint8Array, start: number, end: number): { data: number; comments: number } {
  let [total, lines, comments] = [0, 0, 0];
  const hasBom = bytes[start] === 0xef && bytes[start + 1] === 0xbb && bytes[start + 2] === 0xbf;
  for (let line = hasBom ? start + 3 : start; line < end;) {
    let stop = line;
    while (stop < end && bytes[stop] !== LF && bytes[stop] !== CR) stop++;
    const length = stop - line;
    const isData =
      (length === 4 || (length > 4 && bytes[line + 4] === COLON)) &&
      DATA.every((byte, i) => bytes[line + i] === byte);
    if (isData) {
      total += Math.max(length - (bytes[line + 5] === SPACE ? 6 : 5), 0);
      lines++;
    }
    const next = stop + (bytes[stop] === CR && bytes[stop + 1] === LF ? 2 : 1);
    if (bytes[line] === COLON && stop < end) comments += Math.min(next, end) - line;
    line = next;
  }
  return { data: total + Math.max(lines - 1, 0), comments };
}

/** Of one unfragmented, uncompressed frame: https://www.rfc-editor.org/rfc/rfc6455#section-5.2 */
export const socketHeaderBytes = (payload: number, from: Side): number =>
  (payload < 126 ? 2 : payload < 65_536 ? 4 : 10) + (from === 'client' ? 4 : 0);

/** As HTTP/1.1 writes them, with the blank line. */
export const headerBytes = (headers: Header[]): number =>
  headers.reduce((sum, [name, value]) => sum + name.length + value.length + 4, 2);

export function requestHeadBytes({ request: { method, url, headers } }: Exchange): number {
  const target = url.replace(/^[^/]*\/\/[^/?]*/, '') || '/';
  return `${method} ${target} HTTP/1.1\r\n`.length + headerBytes(headers);
}

/** With the request headers that are known only once there is a response. */
export function responseHeadBytes({ response }: Exchange): Record<Side, number> {
  const { status, statusText, headers, addedHeaders = [] } = response!;
  return {
    client: headerBytes(addedHeaders) - 2,
    server: status === 0 ? 0 : `HTTP/1.1 ${status} ${statusText}\r\n`.length + headerBytes(headers),
  };
}
