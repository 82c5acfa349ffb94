import { headerValue, isGrpc } from '../../capture/headers';
import type { Header } from '../../capture/records';
import { encodeUtf8, fromBinaryString, utf8Text } from '../../framing/bytes';
import { isHeaderName } from '../../net/header-rules';
import { withProtobufBody } from '../../net/transport/grpc-body';
import { UsageError } from '../../net/usage-error';
import { requireHeader } from '../headers';
import { jsBytes, jsString, printfCommand, shellWord } from './literals';

export interface SnippetRequest {
  method: string;
  url: string;
  headers: Header[];
  body: Uint8Array;
}

/** Well under the 128 KiB that Linux allows one argument. */
const MAX_ARGUMENT_BYTES = 30_000;

/** Writes a request as a curl command for bash or zsh. */
export function asCurl(request: SnippetRequest): string {
  const { method, url, headers, body } = prepare(request);
  const word = (text: string): string => shellWord(encodeUtf8(text));
  const verb = method === 'HEAD' ? '--head' : `-X ${/^[A-Z]+$/.test(method) ? method : word(method)}`;
  const address = `${/[[\]{}]/.test(url) ? '--globoff ' : ''}${url.startsWith('-') ? '--url ' : ''}${word(url)}`;
  const options = isGrpc(headers) ? '-N -i --http2-prior-knowledge --output -' : '-N';
  const lines = [`curl ${options} ${verb} ${address}`, ...headers.map(headerOption)];
  if (body.length > 0) {
    // Without this, curl would add the Content-Type of a form.
    if (headerValue(headers, 'content-type') === undefined) lines.push("-H 'Content-Type:'");
    const isPiped = body.includes(0) || body.length > MAX_ARGUMENT_BYTES;
    if (isPiped) lines[0] = `${printfCommand(body)} | ${lines[0]}`;
    lines.push(isPiped ? '--data-binary @-' : `--data-raw ${shellWord(body)}`);
  }
  return lines.join(' \\\n  ');
}

/** Each character of a header is one byte, as `fetch` sends it. */
function headerOption([name, value]: Header): string {
  const line = value ? `${name}: ${value}` : `${name};`;
  return `-H ${shellWord(fromBinaryString(line))}`;
}

/** Writes a request as JavaScript for a browser's console or a Node module, which prints the response as it arrives. */
export function asFetch(request: SnippetRequest): string {
  const { method, url, headers, body } = prepare(request);
  if (isGrpc(headers)) throw new UsageError('This is gRPC, which fetch cannot do. Copy it as curl.');
  // `fetch` would give a string a Content-Type of its own.
  const text = headerValue(headers, 'content-type') === undefined ? undefined : utf8Text(body);
  return [
    `const response = await fetch(${jsString(url)}, {`,
    `  method: ${jsString(method)},`,
    '  headers: [',
    ...headers.map(([name, value]) => `    [${jsString(name)}, ${jsString(value)}],`),
    '  ],',
    ...(body.length > 0 ? [`  body: ${text === undefined ? jsBytes(body) : jsString(text)},`] : []),
    '});',
    'console.log(response.status, response.statusText);',
    'const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();',
    'for (let part; reader && !(part = await reader.read()).done; ) console.log(part.value);',
  ].join('\n');
}

/** These describe one connection's framing, which the program that runs the snippet chooses anew. */
const FRAMING_HEADER = /^(?:content-length|transfer-encoding|connection|host|accept-encoding|:.*)$/i;

/** Normalises a URL as `fetch` does, since curl refuses unescaped spaces. */
export const normalUrl = (url: string): string => (URL.canParse(url) ? new URL(url).href : url);

function prepare(request: SnippetRequest): SnippetRequest {
  if (!isHeaderName(request.method)) {
    throw new UsageError('The request has no valid HTTP method. Copy another request.');
  }
  const kept = request.headers.filter(([name]) => !FRAMING_HEADER.test(name));
  // No quoting helps with a name such as `@file`, which curl reads, or a line break, which starts a new header.
  const headers = kept.map((header) => requireHeader(...header));
  return { ...withProtobufBody(request), url: normalUrl(request.url), headers };
}
