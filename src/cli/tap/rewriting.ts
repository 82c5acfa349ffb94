/** Keeps a client on the tap, where a server tells it of the server's own address. All else passes as it came. */
import { applyEdits, visit, type Edit } from 'jsonc-parser';
import { isCard } from '../../core/a2a/card/card';
import { verbOf } from '../../core/a2a/methods';
import { mediaType, sessionIn } from '../../core/capture/headers';
import { envelopeIn } from '../../core/framing/decode';
import { Json } from '../../core/json/json';
import { parseJson } from '../../core/json/parse';
import { namesCard, originOf, webUrl } from '../../core/net/address';
import { beside, isPlausible } from '../../core/net/client/advertised-address';
import { codingOf, COMPRESSORS } from '../network/content-coding';
import { bodyDecoder, identity, streamCodec, type Codec } from './codecs';
import { bytesOf, editHead, type BodyLength, type BodyPiece, type MessageHead } from './http-reader';
import type { SeenRequest } from './log-decoder';

/** With an `obstacle` the address stays, and a row says why. */
type Rewrite = (address: string, where: string, obstacle?: string) => string;

export interface Asked {
  request: SeenRequest;
  bodyStart: string;
}

interface Response {
  status: number;
  head: MessageHead;
  length: BodyLength;
  body: AsyncGenerator<BodyPiece, void>;
}

const CARD_PATH = /\/(agent(-card)?\.json|extendedAgentCard|v1\/card)$/;
const CARD_ADDRESS = /^(result\/)?((supported|additional)Interfaces\/\d+\/)?url$/;
const BODY_HEADERS = /^(content-(length|encoding)|transfer-encoding|trailer)$/i;
/** Comments, blank lines, and the fields that servers send ahead of their first event. */
const PREAMBLE = /^(?:(?:(?:id|retry)?:[^\r\n]*)?[\r\n])*/;
const BLANK_LINE = /\n\r?\n|\r\r|\n\r/;
const ENDPOINT_LINES = ['event:endpoint', 'data:http://', 'data:https://', 'data://', 'id:', 'retry:', ':'];
const MAX_CARD_BYTES = 1 << 20;
const MAX_EVENT_BYTES = 65_536;

/** The bytes of a response as its client gets them. */
export async function* rewriteResponse(
  asked: Asked,
  response: Response,
  server: URL,
  rewrite: Rewrite,
): AsyncGenerator<Buffer> {
  const { status, length, body } = response;
  const { method, headers } = asked.request;
  const head = editHead(response.head, ([name, value]) =>
    name.toLowerCase() === 'location' ? rewrite(value, 'redirect') : value,
  );
  const isStream = mediaType(head.headers) === 'text/event-stream';
  if (status === 200 && !isStream && asksForCard(asked, server))
    yield* passCard({ ...response, head }, rewrite);
  else {
    yield bytesOf(head);
    const isOpenEnded = length === 'chunked' || length === Infinity;
    if (isStream && isOpenEnded && method === 'GET' && !sessionIn(headers))
      yield* passFirstEvent(response, rewrite);
  }
  for await (const { wire } of body) yield wire;
}

/** `tapHost` is the host by which the client knows us. */
export function addressRewriter(
  server: URL,
  tapHost: string,
  note: (title: string, text: string) => void,
): Rewrite {
  return (address, where, obstacle) => {
    // A relative address leads back to the tap by itself.
    const advertised = /^(\w+:)?\/\//.test(address) && webUrl(address, server.href);
    const tap = webUrl(`http://${tapHost}`);
    if (!advertised || !tap || advertised.host === tap.host) return address;
    const isOwn = originOf(advertised.href) === originOf(server.href);
    // A redirect to loopback is more likely a sign-in's way back to the client than the server's mistake.
    if (!isOwn && (where === 'redirect' || isPlausible(advertised, server))) {
      note(
        'the client may leave the tap',
        `The ${where} names ${address}. The tap dials only ${server.origin}, so that was left as it is.`,
      );
      return address;
    }
    if (obstacle) {
      note(
        'the client may leave the tap',
        `The ${where} names ${address}, and was left as it is: ${obstacle}.`,
      );
      return address;
    }
    const rewritten = beside(advertised, tap).href;
    note('address rewritten', `The ${where} names ${address}. The client was given ${rewritten}`);
    return rewritten;
  };
}

function asksForCard({ request, bodyStart }: Asked, server: URL): boolean {
  const envelope = bodyStart.includes('Card') ? envelopeIn(bodyStart) : undefined;
  if (envelope?.type === 'request') return verbOf(envelope.method) === 'card';
  const path = request.url.replace(/^\w+:\/\/[^/]*|\?.*/g, '');
  return CARD_PATH.test(path) || (namesCard(server) && path === server.pathname);
}

async function* passCard({ head, body }: Response, rewrite: Rewrite): AsyncGenerator<Buffer> {
  const held: BodyPiece[] = [];
  let rewritten: Buffer | undefined;
  try {
    for (let size = 0, next = await body.next(); !next.done; next = await body.next()) {
      held.push(next.value);
      if ((size += next.value.wire.length) > MAX_CARD_BYTES) return;
    }
    const card = (await decoded(bodyDecoder(head.headers), dataOf(held), undefined))?.toString() ?? '';
    const changed = card.length > MAX_CARD_BYTES ? card : rewriteCard(card, rewrite);
    if (changed !== card) rewritten = Buffer.from(changed);
  } finally {
    if (!rewritten) yield Buffer.concat([bytesOf(head), wireOf(held)]);
  }
  if (!rewritten) return;
  const length = String(rewritten.length);
  yield bytesOf(
    editHead(head, ([name, value]) => (BODY_HEADERS.test(name) ? undefined : value), [
      ['Content-Length', length],
    ]),
  );
  yield rewritten;
}

/** Changes the addresses of a card's interfaces, and no other byte. */
function rewriteCard(text: string, rewrite: Rewrite): string {
  const parsed = parseJson(text);
  const json = Json.of(parsed.ok ? parsed.value : undefined, text);
  if (!json.plain || !(isCard(json) || isCard(json.get('result')))) return text;
  const edits: Edit[] = [];
  const where = text.includes('"signatures"') ? 'card, whose signature a change breaks,' : 'card';
  visit(text, {
    onLiteralValue(value: unknown, offset, length, _line, _column, path) {
      if (typeof value !== 'string' || !CARD_ADDRESS.test(path().join('/'))) return;
      const rewritten = rewrite(value, where);
      if (rewritten !== value) edits.push({ offset, length, content: JSON.stringify(rewritten) });
    },
  });
  return applyEdits(text, edits);
}

/** The `endpoint` event is a stream's first. Bytes are held only while they may be part of one that names a host. */
async function* passFirstEvent(response: Response, rewrite: Rewrite): AsyncGenerator<Buffer> {
  const { head, body } = response;
  const coding = codingOf(head.headers);
  const decode = bodyDecoder(head.headers);
  const held: BodyPiece[] = [];
  // As Latin-1, in which every byte comes back as it was.
  let text = '';
  let canCompress = COMPRESSORS.has(coding);
  try {
    for (let size = 0, next = await body.next(); !next.done; next = await body.next()) {
      const { wire, data, endsInsideChunk, isTrailer } = next.value;
      held.push(next.value);
      const more =
        isTrailer || (size += wire.length) > MAX_EVENT_BYTES ? undefined : await decoded(decode, data);
      if (!more || more.length > MAX_EVENT_BYTES) return;
      text += more.toString('latin1');
      const start = PREAMBLE.exec(text)![0].length;
      const end = text.slice(start).search(BLANK_LINE);
      const event = text.slice(start, end === -1 ? undefined : start + end);
      if (!mayNameHost(event)) return;
      if (end !== -1) {
        if (!/^event: ?endpoint$/m.test(event)) return;
        const obstacle = coding && !canCompress ? `the tap cannot edit this ${coding} stream` : undefined;
        const changed = event.replace(/(?<=^data: *)\S+/m, (address) =>
          rewrite(address, 'endpoint event', obstacle),
        );
        if (changed === event) return;
        held.length = 0;
        const first = Buffer.from(text.slice(0, start) + changed + text.slice(start + end), 'latin1');
        return yield* passEncodedAgain(first, response, decode);
      }
      if (event === '' && text !== '' && !endsInsideChunk) {
        // A compressed stream cannot be begun again once the client has read some of it.
        [text, size, canCompress] = ['', 0, false];
        yield wireOf(held.splice(0));
      }
    }
  } finally {
    yield wireOf(held);
  }
}

/** Whether an event, or the start of one, could be an `endpoint` with an absolute address. */
const mayNameHost = (event: string): boolean =>
  event.split(/[\r\n]+/).every((line) => {
    const field = line.replace(/: +/, ':').toLowerCase();
    return ENDPOINT_LINES.some((start) => start.startsWith(field) || field.startsWith(start));
  });

/** After a change, the chunk sizes and the compression that the head has announced are ours to keep up. */
async function* passEncodedAgain(
  first: Buffer,
  { head, length, body }: Response,
  decode: Codec,
): AsyncGenerator<Buffer> {
  const compressor = COMPRESSORS.get(codingOf(head.headers));
  const encode = compressor ? streamCodec(compressor()) : identity;
  async function chunkOf(bytes?: Buffer): Promise<Buffer> {
    const data = Buffer.concat(await encode(bytes));
    if (length !== 'chunked' || data.length === 0) return data;
    return Buffer.concat([Buffer.from(`${data.length.toString(16)}\r\n`), data, Buffer.from('\r\n')]);
  }
  yield await chunkOf(first);
  let next = await body.next();
  for (; !next.done && !next.value.isTrailer; next = await body.next())
    yield await chunkOf(Buffer.concat(await decode(next.value.data)));
  yield await chunkOf();
  if (!next.done) yield next.value.wire;
}

/** Nothing if it cannot be decoded, which is then the client's to find. */
async function decoded(decode: Codec, ...inputs: (Buffer | undefined)[]): Promise<Buffer | undefined> {
  try {
    const outputs: Buffer[][] = [];
    for (const input of inputs) outputs.push(await decode(input));
    return Buffer.concat(outputs.flat());
  } catch {
    return undefined;
  }
}

const wireOf = (pieces: BodyPiece[]): Buffer => Buffer.concat(pieces.map(({ wire }) => wire));
const dataOf = (pieces: BodyPiece[]): Buffer => Buffer.concat(pieces.map(({ data }) => data));
