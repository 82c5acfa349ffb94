import type { IncomingMessage, ServerResponse } from 'node:http';
import { buffer, text } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { verbOf } from '../../core/a2a/dialects';
import { namesCard } from '../../core/net/address';
import { headerValue, mediaType } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { envelopeIn } from '../../core/framing/decode';
import type { Head } from '../../core/net/ports';
import { decodedBody, decoderFor, openHttp, type Upstream } from '../network/http';
import { PLAIN_TEXT } from '../serve/listen';
import { plainReason } from '../plain-reason';
import type { SeenExchange, SeenRequest } from './log';
import { endToEnd, forwarded, type Passage } from './passage';
import { addressRewriter, endpointRewriter, rewriteCard, type Rewrite } from './rewriting';

const CARD_PATH = /\/(agent(-card)?\.json|extendedAgentCard|v1\/card)$/;
const BODY_HEADERS = /^content-(length|encoding)$/i;

export async function passRequest(
  client: IncomingMessage,
  response: ServerResponse,
  passage: Passage,
): Promise<void> {
  const { server, log } = passage;
  const request = forwarded(client, passage);
  const body = await buffer(client).catch(() => undefined);
  if (!body) return log.note('a request broke off', `${request.method} ${request.url} was not passed on.`);

  const seen = log.begin(request, body);
  const upstream = new AbortController();
  response.on('close', () => {
    if (response.writableFinished) return;
    seen.close({ by: 'client' });
    upstream.abort();
  });
  try {
    const answer = await openHttp({ ...request, body: body.length > 0 ? body : undefined }, upstream.signal);
    seen.respond(answer.head);
    const rewrite = addressRewriter(server, new URL(`http://${client.headers.host}`), (title, text) =>
      log.note(title, text),
    );
    const isCard =
      answer.head.status === 200 && request.method !== 'HEAD' && asksForCard(request, body, server);
    record(answer, seen);
    await (isCard ? passCard(answer, response, rewrite) : passStream(request, answer, response, rewrite));
  } catch (error) {
    seen.close({ by: 'network', reason: plainReason(error) });
    upstream.abort();
    if (response.headersSent) response.destroy();
    else
      response
        .writeHead(502, 'Bad Gateway', PLAIN_TEXT)
        .end(`The Wirelens tap got no answer from ${server.origin}: ${plainReason(error)}`);
  }
}

function asksForCard({ url }: SeenRequest, body: Buffer, server: URL): boolean {
  const envelope = body.includes('Card') ? envelopeIn(body.toString()) : undefined;
  if (envelope?.type === 'request') return verbOf(envelope.method) === 'card';
  const { pathname } = new URL(url);
  return CARD_PATH.test(pathname) || (namesCard(server) && pathname === server.pathname);
}

/** The log gets the bytes uncompressed. If they cannot be, that is the log's loss alone. */
function record({ message }: Upstream, seen: SeenExchange): void {
  const decoder = decoderFor(message);
  const readable = decoder ?? message;
  if (decoder) {
    message.on('data', (bytes: Buffer) => decoder.writable && decoder.write(bytes));
    message.on('end', () => decoder.end()).on('error', (error) => decoder.destroy(error));
  }
  readable.on('data', (bytes: Buffer) => seen.receive(bytes));
  finished(readable).then(
    () => seen.close({ by: 'server' }),
    (error: unknown) => seen.close({ by: 'network', reason: plainReason(error) }),
  );
}

function passHead(
  { status, statusText, headers }: Head,
  response: ServerResponse,
  rewrite: Rewrite,
  outdated?: RegExp,
): void {
  const passed = endToEnd(headers)
    .filter(([name]) => !outdated?.test(name))
    .map(([name, value]): Header => [name, /^location$/i.test(name) ? rewrite(value, 'redirect') : value]);
  response.sendDate = false;
  // Node reads characters in a status line that it refuses to write.
  response
    .writeHead(status, statusText.replace(/[^\t\x20-\x7e\x80-\xff]/g, ''), passed.flat())
    // Not flushHeaders, which would write each byte above 127 as two.
    .write('', 'latin1');
}

async function passStream(
  { method, headers }: SeenRequest,
  { head, message }: Upstream,
  response: ServerResponse,
  rewrite: Rewrite,
): Promise<void> {
  const mayNameEndpoint =
    method === 'GET' &&
    mediaType(head.headers) === 'text/event-stream' &&
    !headerValue(headers, 'mcp-session-id');
  passHead(head, response, rewrite, mayNameEndpoint ? BODY_HEADERS : undefined);
  await (mayNameEndpoint
    ? pipeline(decodedBody(message), endpointRewriter(rewrite), response)
    : pipeline(message, response));
}

async function passCard(
  { head, message }: Upstream,
  response: ServerResponse,
  rewrite: Rewrite,
): Promise<void> {
  const pieces: Buffer[] = [];
  await finished(message.on('data', (bytes: Buffer) => pieces.push(bytes)));
  const bytes = Buffer.concat(pieces);
  const decoder = decoderFor(message);
  const card = decoder ? await text(decoder.end(bytes)).catch(() => '') : bytes.toString();
  const rewritten = rewriteCard(card, rewrite);
  passHead(head, response, rewrite, rewritten === card ? undefined : BODY_HEADERS);
  response.end(rewritten === card ? bytes : rewritten);
}
