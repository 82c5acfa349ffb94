import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Transform } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { finished, pipeline } from 'node:stream/promises';
import { verbOf } from '../../core/a2a/dialects';
import { headerValue, mediaType } from '../../core/capture/headers';
import type { Header } from '../../core/capture/records';
import { envelopeIn } from '../../core/framing/decode';
import type { Head } from '../../core/net/ports';
import { decoderFor, openHttp, type Upstream } from '../network/http';
import { PLAIN_TEXT } from '../serve/listen';
import { plainReason } from '../terminal';
import type { SeenExchange, SeenRequest } from './log';
import { endToEnd, forwarded, type Passage } from './passage';
import { addressRewriter, cardRewriter, endpointRewriter, type Rewrite } from './rewriting';

const CARD_PATH = /\.json$|\/extendedAgentCard$|\/v1\/card$/;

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
    await passResponse(answer, response, seen, rewrite, rewriterFor(request, body, answer.head, rewrite));
  } catch (error) {
    seen.close({ by: 'network', reason: plainReason(error) });
    if (response.headersSent) response.destroy();
    else
      response
        .writeHead(502, PLAIN_TEXT)
        .end(`The Wirelens tap got no answer from ${server.origin}: ${plainReason(error)}`);
  }
}

async function passResponse(
  { head, message }: Upstream,
  response: ServerResponse,
  seen: SeenExchange,
  rewrite: Rewrite,
  rewriter: Transform | undefined,
): Promise<void> {
  const decoder = decoderFor(message);
  const isOutdated = (name: string): boolean =>
    !!rewriter && (/^content-length$/i.test(name) || (!!decoder && /^content-encoding$/i.test(name)));
  const headers = endToEnd(head.headers)
    .filter(([name]) => !isOutdated(name))
    .map(([name, value]): Header => [name, /^location$/i.test(name) ? rewrite(value, 'redirect') : value]);
  response.sendDate = false;
  response.writeHead(head.status, head.statusText, headers.flat()).flushHeaders();

  // The client gets the bytes as they are; the log gets them uncompressed.
  const readable = decoder ? message.pipe(decoder) : message;
  readable.on('data', (bytes: Buffer) => seen.receive(bytes));
  message.on('error', (error) => readable.destroy(error));
  finished(readable).then(
    () => seen.close({ by: 'server' }),
    (error: unknown) => seen.close({ by: 'network', reason: plainReason(error) }),
  );
  await (rewriter ? pipeline(readable, rewriter, response) : pipeline(message, response));
}

function rewriterFor(
  { method, url, headers }: SeenRequest,
  body: Buffer,
  head: Head,
  rewrite: Rewrite,
): Transform | undefined {
  if (head.status !== 200 || method === 'HEAD') return undefined;
  if (mediaType(head.headers) === 'text/event-stream') {
    return method === 'GET' && !headerValue(headers, 'mcp-session-id')
      ? endpointRewriter(rewrite)
      : undefined;
  }
  const envelope = body.includes('Card') ? envelopeIn(body.toString()) : undefined;
  const asksForCard =
    envelope?.type === 'request' ? verbOf(envelope.method) === 'card' : CARD_PATH.test(new URL(url).pathname);
  return asksForCard ? cardRewriter(rewrite) : undefined;
}
