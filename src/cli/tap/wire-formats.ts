/** How each transport carries frames. The tap needs nothing else to hold or change them. */
import { isUtf8 } from 'node:buffer';
import { Sender } from 'ws';
import { codingOf, headerValue, mediaType } from '../../core/capture/headers';
import type { Header, Side } from '../../core/capture/records';
import type { SseFields } from '../../core/framing/frame';
import { sseData } from '../../core/intercept/answers';
import type { Framing } from '../../core/framing/framers';
import { COMPRESSORS, decompressorsFor } from '../network/content-coding';
import { bodyDecoder, identity, socketDecoder, streamCodec, type Codec } from './codecs';
import { bytesOf, editHead, type BodyLength, type MessageHead } from './http-reader';
import type { WirePiece } from './wire-piece';

export interface WireFormat {
  framing: Framing;
  /** What ends the body after the encoder's last bytes, where the server's own end would. */
  lastChunk?: Buffer | undefined;
  /** The head of an HTTP message. */
  head?: Buffer;
  /** What goes out in its place if a frame changes. */
  changedHead?: Buffer;
  /** Cuts the pieces anew, such as where they may hold both data and control frames. While `mayJoin`, one may hold many messages. */
  align?(pieces: AsyncIterable<WirePiece>, mayJoin: () => boolean): AsyncIterable<WirePiece>;
  /** The decoder need not be given whole messages that nobody wants to read. */
  maySkip?: boolean;
  /** It is encoded anew from the start, since that could not begin later. */
  isReframed?: boolean;
  /** A message as one frame. */
  frameOf(text: string, sse?: SseFields): string;
  /** From a piece's data to the bytes that frames are cut from. */
  decoder(): Codec;
  /** From frames back to the wire. */
  encoder(): Codec;
  /** Why the encoder cannot take over, if it cannot. */
  obstacle?(hasSentData: boolean): string | undefined;
}

const asItIs = (text: string): string => text;

export const STDIO: WireFormat = {
  framing: 'lines',
  frameOf: (text) => `${text}\n`,
  decoder: () => identity,
  encoder: () => identity,
};

export function httpBody(head: MessageHead, length: BodyLength): WireFormat {
  const codings = head.headers.filter(([name]) => name.toLowerCase() === 'transfer-encoding');
  const isReadable = codings.every(([, value]) => /^(chunked|identity)$/i.test(value));
  return {
    framing: 'body',
    head: bytesOf(head),
    frameOf: asItIs,
    decoder: () => (isReadable ? bodyDecoder(head.headers) : unknownTransferCoding),
    encoder: () => bodyEncoder(head, length),
  };
}

function unknownTransferCoding(): never {
  throw new Error('Wirelens does not read its Transfer-Encoding');
}

/** If a rule `mayChange` a stream, the tap keeps that possible with as little change as it can. */
export function httpResponse(head: MessageHead, length: BodyLength, mayChange: boolean): WireFormat {
  const body = httpBody(head, length);
  if (mediaType(head.headers) !== 'text/event-stream') return body;
  const stream: WireFormat = {
    ...body,
    framing: 'sse',
    frameOf: sseEvent,
    lastChunk: length === 'chunked' ? LAST_CHUNK : undefined,
    encoder: () => streamEncoder(head, length),
    obstacle: (hasSent) => streamObstacle(head, length, hasSent),
  };
  const isCounted = length !== 'chunked' && length !== Infinity;
  const canReframe = length !== 0 && !(isCounted && head.lines[0]!.includes('HTTP/1.0'));
  if (!mayChange || !stream.obstacle!(true) || !canReframe || !decompressorsFor(head.headers)) return stream;
  if (!isCounted && COMPRESSORS.has(codingOf(head.headers))) return { ...stream, isReframed: true };
  const plain = editHead(head, withoutBodyForm, isCounted ? [['Transfer-Encoding', 'chunked']] : []);
  const encode: Codec = (bytes) =>
    bytes ? chunked(bytes, isCounted ? 'chunked' : length) : isCounted ? [LAST_CHUNK] : [];
  const changed = {
    ...stream,
    changedHead: bytesOf(plain),
    encoder: () => encode,
    obstacle: () => undefined,
  };
  // A server that states the length has written all of it, so the rules can see all of it first.
  return isCounted && length <= MAX_JOINED_BYTES
    ? { ...changed, align: joined }
    : { ...changed, isReframed: true };
}

/** What came before a break is given too. */
async function* joined(pieces: AsyncIterable<WirePiece>): AsyncGenerator<WirePiece> {
  const parts: Buffer[] = [];
  try {
    for await (const { wire } of pieces) parts.push(wire);
  } finally {
    const wire = Buffer.concat(parts);
    yield { wire, data: wire };
  }
}

const MAX_JOINED_BYTES = 32e6;
const LAST_CHUNK = Buffer.from('0\r\n\r\n');

const withoutBodyForm = ([name, value]: Header): string | undefined =>
  /^content-(length|encoding)$/i.test(name) ? undefined : value;

function sseEvent(text: string, { event, id, retry }: SseFields = {}): string {
  const fields = Object.entries({ event, id, retry }).filter(([, value]) => value !== undefined);
  return `${fields.map(([name, value]) => `${name}: ${value}\n`).join('')}${sseData(text)}\n`;
}

/** A changed body goes out uncompressed, after a head that says so. */
function bodyEncoder(head: MessageHead, length: BodyLength): Codec {
  return (body) => {
    if (!body) return [];
    const isCounted = length !== 'chunked' && length !== Infinity;
    const edited = editHead(
      head,
      withoutBodyForm,
      isCounted ? [['Content-Length', String(body.length)]] : [],
    );
    return [bytesOf(edited), ...chunked(body, length)];
  };
}

/** A stream's head has gone out already, so the compression that it announced is kept up. */
function streamEncoder({ headers }: MessageHead, length: BodyLength): Codec {
  const compressor = COMPRESSORS.get(codingOf(headers));
  const compress = compressor ? streamCodec(compressor()) : identity;
  return async (bytes) => chunked(Buffer.concat(await compress(bytes)), length);
}

function streamObstacle(
  { headers }: MessageHead,
  length: BodyLength,
  hasSentData: boolean,
): string | undefined {
  if (length !== 'chunked' && length !== Infinity) return 'the tap cannot edit a stream of fixed length';
  const coding = codingOf(headers);
  // Compression cannot start afresh once the client has read some of it.
  const canCompress = COMPRESSORS.has(coding) && !hasSentData;
  return coding && !canCompress ? `the tap cannot edit this ${coding} stream` : undefined;
}

const chunked = (data: Buffer, length: BodyLength): Buffer[] =>
  length === 'chunked' && data.length > 0
    ? [Buffer.from(`${data.length.toString(16)}\r\n`), data, Buffer.from('\r\n')]
    : [data];

/** RFC 6455, section 5.2. */
const SOCKET = {
  fin: 0x80,
  control: 0x08,
  opcode: 0x0f,
  close: 8,
  masked: 0x80,
  length: 0x7f,
  text: 1,
  binary: 2,
};

/** `headers` are those of the handshake's answer. Messages are encoded uncompressed, which every peer accepts. */
export const webSocket = (from: Side, headers: Header[], head?: MessageHead): WireFormat => ({
  framing: 'messages',
  ...(head && { head: bytesOf(head) }),
  align: alignSocketFrames,
  maySkip: !headerValue(headers, 'sec-websocket-extensions'),
  frameOf: asItIs,
  decoder: () => socketDecoder(from, headers),
  encoder: () => (message) =>
    message
      ? Sender.frame(message, {
          fin: true,
          opcode: isUtf8(message) ? SOCKET.text : SOCKET.binary,
          mask: from === 'client',
          readOnly: true,
        })
      : [],
});

/** Gives pieces that are each a whole control frame, whole messages, or a part of one message. */
async function* alignSocketFrames(
  pieces: AsyncIterable<WirePiece>,
  mayJoin: () => boolean,
): AsyncGenerator<WirePiece> {
  let bytes: Buffer = Buffer.of();
  let [firstByte, left, isUnfinished] = [0, 0, false];
  for await (const piece of pieces) {
    for (bytes = bytes.length > 0 ? Buffer.concat([bytes, piece.wire]) : piece.wire; bytes.length > 0;) {
      if (left === 0) {
        const size = socketFrameSize(bytes, 0);
        firstByte = bytes[0]!;
        if (size === 0 || (firstByte & SOCKET.control && bytes.length < Math.min(size, MAX_CONTROL_BYTES)))
          break;
        left = (!isUnfinished && mayJoin() && wholeMessagesSize(bytes)) || size;
      }
      const wire = bytes.subarray(0, left);
      bytes = bytes.subarray(wire.length);
      left -= wire.length;
      if (firstByte & SOCKET.control)
        yield { wire, data: wire, kind: (firstByte & SOCKET.opcode) === SOCKET.close ? 'close' : 'control' };
      else yield { wire, data: wire, isUnfinished: (isUnfinished = left > 0 || !(firstByte & SOCKET.fin)) };
    }
  }
  if (bytes.length > 0) yield { wire: bytes, data: bytes, isUnfinished: true };
}

const MAX_CONTROL_BYTES = 131;

/** How many of the first bytes are whole messages of one frame each. */
function wholeMessagesSize(bytes: Buffer): number {
  let end = 0;
  while (((bytes[end] ?? 0) & (SOCKET.fin | SOCKET.control)) === SOCKET.fin) {
    const size = socketFrameSize(bytes, end);
    if (size === 0 || end + size > bytes.length) break;
    end += size;
  }
  return end;
}

/** With its header. 0 until the header has come as far as the length. */
function socketFrameSize(bytes: Buffer, at: number): number {
  const second = bytes[at + 1] ?? 0;
  const short = second & SOCKET.length;
  const lengthBytes = short === 126 ? 2 : short === 127 ? 8 : 0;
  if (bytes.length < at + 2 + lengthBytes) return 0;
  const length =
    lengthBytes === 0
      ? short
      : lengthBytes === 2
        ? bytes.readUInt16BE(at + 2)
        : Number(bytes.readBigUInt64BE(at + 2));
  return 2 + lengthBytes + (second & SOCKET.masked ? 4 : 0) + length;
}

/** What follows a 101: a WebSocket's messages, or bytes of a protocol that Wirelens does not know. */
export const upgradedFormat = (
  { channel }: { channel?: string },
  from: Side,
  answer: MessageHead,
  head?: MessageHead,
): WireFormat =>
  channel ? webSocket(from, answer.headers, head) : httpBody(head ?? { lines: [], headers: [] }, Infinity);
