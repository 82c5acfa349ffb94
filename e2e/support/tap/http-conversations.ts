/** Generates what a client and a server write to one connection. Text is Latin-1, a character for each byte. */
import { brotliCompressSync, constants, deflateSync, gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { Sender } from 'ws';

/** A frame of one stored block, since Node 20 cannot compress with zstd. */
export function zstdFrame(text) {
  const bytes = Buffer.from(text);
  const blockHeader = Buffer.alloc(3);
  blockHeader.writeUIntLE((bytes.length << 3) | 1, 0, 3);
  return Buffer.concat([Buffer.from('28b52ffd0058', 'hex'), blockHeader, bytes]);
}

const OPEN_ZLIB = { finishFlush: constants.Z_SYNC_FLUSH };
const OPEN_BROTLI = { finishFlush: constants.BROTLI_OPERATION_FLUSH };
/** Each gives the start of a stream that has been flushed. */
const CODINGS = {
  identity: (text) => Buffer.from(text),
  gzip: (text) => gzipSync(text, OPEN_ZLIB),
  deflate: (text) => deflateSync(text, OPEN_ZLIB),
  br: (text) => brotliCompressSync(text, OPEN_BROTLI),
  zstd: zstdFrame,
  unheard: (text) => Buffer.from(text).reverse(),
};

const latin1 = (bytes) => Buffer.from(bytes).toString('latin1');
const anyBytes = fc.uint8Array({ minLength: 1, size: 'medium' }).map(latin1);
const oneOf = fc.constantFrom;

const headerLines = fc
  .array(
    fc.tuple(
      oneOf('X-Same', 'x-same', 'X-SAME', 'Set-Cookie', 'Keep-Alive', 'TE', 'Trailer', 'Date', '__proto__'),
      oneOf(': ', ':', ':\t '),
      oneOf('1', '', 'a, b ', 'caf\xe9', 'x'.repeat(20_000), 'folded\r\n  over'),
    ),
    { maxLength: 4 },
  )
  .map((headers) => headers.map((parts) => `${parts.join('')}\r\n`).join(''));

const chunking = fc.record({ extension: oneOf('', ';name=value'), trailers: headerLines });

/** The header that announces a body, and the pieces in which it is written. */
function framed(pieces, framing) {
  if (framing === 'close') return ['', pieces];
  if (framing === 'length') return [`Content-Length: ${pieces.join('').length}\r\n`, pieces];
  const chunks = pieces.map((piece) => `${piece.length.toString(16)}${framing.extension}\r\n${piece}\r\n`);
  return ['Transfer-Encoding: chunked\r\n', [...chunks, `0\r\n${framing.trailers}\r\n`]];
}

const client = (text) => ({ from: 'client', text });
const server = (text) => ({ from: 'server', text });

/** With `isWhole`, each step is a whole message. */
const exchange = (host, framings, isWhole = false) =>
  fc
    .record({
      method: oneOf('GET', 'GET', 'POST', 'POST', 'HEAD', 'DELETE', 'PURGE'),
      path: oneOf('/mcp', '/a/../b?q={"x"}', '/%zz'),
      requestHeaders: headerLines,
      requestBody: fc.array(anyBytes, { maxLength: 3 }),
      requestFraming: fc.oneof(oneOf('length'), chunking),
      interim: fc.subarray(['100 Continue\r\n', '102 Processing\r\n', '103 Early Hints\r\nLink: </a>\r\n']),
      answersEarly: fc.boolean(),
      status: oneOf('200 OK', '200 OK', '200', '204 None', '304 Same', '418 T\xe9a \x01', '999 Odd'),
      headers: headerLines,
      type: oneOf('text/event-stream', 'application/json'),
      coding: oneOf(...Object.keys(CODINGS)),
      first: oneOf(': alive\n\n', 'data: {"id":1}\n\n', 'data: {"ha', 'event: endpoint\ndata: /post\n\n'),
      later: fc.array(anyBytes, { maxLength: 2 }),
      framing: fc.oneof(oneOf(...framings), chunking),
    })
    .map((given) => {
      const { method, status, coding } = given;
      const [sending, sent] = method === 'POST' ? framed(given.requestBody, given.requestFraming) : ['', []];
      const [answering, answer] = framed(
        [latin1(CODINGS[coding](given.first)), ...given.later],
        given.framing,
      );
      const about = `Content-Type: ${given.type}\r\nContent-Encoding: ${coding}\r\n${answering}`;
      const head = server(`HTTP/1.1 ${status}\r\n${given.headers}${about}\r\n`);
      const expects = isWhole && given.answersEarly && sent.join('') !== '' ? 'Expect: 100-continue\r\n' : '';
      const asking = `${method} ${given.path} HTTP/1.1\r\n${given.requestHeaders}Host: ${host}\r\n${expects}${sending}\r\n`;
      const interim = given.interim.map((lines) => server(`HTTP/1.1 ${lines}\r\n`));
      const body = method === 'HEAD' || /^[23]04/.test(status) ? [] : answer;
      if (isWhole) {
        const request = expects
          ? [client(asking), ...interim, client(sent.join(''))]
          : [client(asking + sent.join('')), ...interim];
        // Such a stream may be divided or compressed anew, so only its content stays the same.
        const isOpenEnded = given.type === 'text/event-stream' && given.framing !== 'length';
        return isOpenEnded ? [] : [...request, server(head.text + body.join(''))];
      }
      return [
        client(asking),
        ...interim,
        ...(given.answersEarly ? [head, ...sent.map(client)] : [...sent.map(client), head]),
        ...body.map(server),
      ];
    });

const OPCODES = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };

const socketFrame = (isWhole) =>
  fc
    .record({
      from: oneOf('client', 'server'),
      opcode: oneOf(...Object.values(OPCODES)),
      fin: isWhole ? oneOf(true) : fc.boolean(),
      // As a close frame's, the first two bytes are its code.
      payload: fc.uint8Array({ maxLength: 100 }),
    })
    .map(({ from, payload, ...options }) => {
      const mask = { mask: from === 'client', generateMask: (bytes) => bytes.fill(7) };
      return {
        from,
        text: latin1(Buffer.concat(Sender.frame(Buffer.from(payload), { ...options, ...mask }))),
      };
    });

const UPGRADE =
  'Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Extensions: permessage-deflate\r\n';

const socket = (host, isWhole = false) =>
  fc
    .tuple(headerLines, fc.array(socketFrame(isWhole), { maxLength: 6 }))
    .map(([headers, frames]) => [
      client(
        `GET /socket HTTP/1.1\r\nHost: ${host}\r\n${UPGRADE}Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: ${'A'.repeat(22)}==\r\n\r\n`,
      ),
      server(
        `HTTP/1.1 101 Go on\r\n${headers}${UPGRADE}Sec-WebSocket-Accept: ICX+Yqv66kxgM0FcWaLWlFLwTAI=\r\n\r\n`,
      ),
      ...frames,
    ]);

const brokenAnswer = (host) =>
  oneOf(
    'Traceback (most recent call last)',
    'HTTP/1.1 200 OK\nContent-Length: 2\n\nok',
    'HTTP/1.1 200 OK\r\nContent-Length: 1\r\n\r\nlonger than it said',
    'HTTP/1.1 200 OK\r\nContent-Length: many\r\nno colon\r\n\r\nok',
    'HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\nnot a size\r\n',
  ).map((text) => [client(`GET / HTTP/1.1\r\nHost: ${host}\r\n\r\n`), server(text), server('more')]);

/** Lists of steps. At some point one side half-closes or resets, and after a half-close the other goes on. */
export const conversations = (host) =>
  fc
    .record({
      kept: fc.array(exchange(host, ['length']), { maxLength: 2 }),
      last: fc.oneof(exchange(host, ['length', 'close']), socket(host), brokenAnswer(host)),
      from: oneOf('client', 'server'),
      ending: oneOf('end', 'end', 'reset'),
      stepsLeft: fc.oneof(fc.constant(0), fc.nat(12)),
      splitAt: fc.nat(40),
    })
    .map(({ kept, last, from, ending, stepsLeft, splitAt }) => {
      const steps = [...kept.flat(), ...last].map((step) => ({ ...step, splitAt }));
      const rest = steps.splice(Math.max(steps.length - stepsLeft, 1));
      const other = from === 'client' ? 'server' : 'client';
      // A client that got no answer to its handshake sends no frames.
      const handshake = rest.findIndex(({ text }) => text.startsWith('HTTP/1.1 101'));
      if (handshake !== -1 && from === 'server') rest.length = handshake;
      const afterwards = [...rest.filter((step) => step.from === other), { from: other, ending }];
      return [...steps, { from, ending }, ...(ending === 'end' ? afterwards : [])];
    });

/** Conversations whose every step is a whole message, which is what a rule waits for. */
export const wholeConversations = (host) =>
  fc
    .tuple(
      fc.array(exchange(host, ['length'], true), { maxLength: 3 }),
      fc.oneof(socket(host, true), exchange(host, ['length'], true)),
      fc.nat(400),
    )
    .map(([kept, last, splitAt]) => [...kept.flat(), ...last].map((step) => ({ ...step, splitAt })))
    .filter((steps) => steps.length > 0)
    .map((steps) => [...steps, { from: 'client', ending: 'end' }, { from: 'server', ending: 'end' }]);
