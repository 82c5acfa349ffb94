/** Streaming decoders for one direction of an exchange: compressed bodies, lines of stdio and WebSocket messages. */
import type { Transform, Writable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { PerMessageDeflate, Receiver } from 'ws';
import { codingOf, headerValue } from '../../core/capture/headers';
import type { Header, Side } from '../../core/capture/records';
import { LIMITS } from '../../core/model/limits';
import { byteSize } from '../../core/model/phrases';
import { decompressorsFor, uncompressError } from '../network/content-coding';

/** Takes the next bytes, or `undefined` at the end, and returns the output that they complete. Throws if they cannot be read. */
export type Codec = (bytes?: Buffer) => Buffer[] | Promise<Buffer[]>;

const LF = 0x0a;

export const frameTooLarge = (): Error => new Error(`a frame is over ${byteSize(LIMITS.frameBytes)}`);

export const identity: Codec = (bytes) => (bytes ? [bytes] : []);

/** Stays in the same turn unless the codec answers later, as a decompressor does. */
export function tryDecoding(
  decode: Codec,
  bytes: Buffer | undefined,
  onOutput: (output: Buffer[]) => void,
  onFault: (error: unknown) => void,
): void | Promise<void> {
  let output: ReturnType<Codec>;
  try {
    output = decode(bytes);
  } catch (error) {
    return onFault(error);
  }
  return output instanceof Promise ? output.then(onOutput, onFault) : onOutput(output);
}

/** Uncompresses a body. One that is empty, as after HEAD, is not held to its encoding. */
export function bodyDecoder(headers: Header[]): Codec {
  const coding = codingOf(headers);
  if (coding === '') return identity;
  let layers: Codec[] | undefined;
  return async (bytes) => {
    if (!bytes && !layers) return [];
    layers ??= decompressorsFor(headers)?.map(streamCodec);
    if (!layers) throw new Error(`Wirelens does not read the encoding “${coding}”`);
    try {
      let pieces = bytes ? [bytes] : [];
      for (const decode of layers) {
        pieces = pieces.length > 0 ? await decode(Buffer.concat(pieces)) : [];
        if (!bytes) pieces.push(...(await decode()));
      }
      return pieces;
    } catch (error) {
      throw uncompressError(headers, error);
    }
  };
}

export function streamCodec(stream: Transform): Codec {
  const take = collector(stream, 'data');
  return async (bytes) => {
    await (bytes ? write(stream, bytes) : finished(stream.end()));
    while (stream.read() !== null);
    return take();
  };
}

/** A line that is too long throws once, and is left out. */
export function lineDecoder(): Codec {
  const pieces: Buffer[] = [];
  let size = 0;
  return (bytes) => {
    if (!bytes) return pieces.length > 0 ? [Buffer.concat(pieces.splice(0))] : [];
    const lines: Buffer[] = [];
    let start = 0;
    for (let end; (end = bytes.indexOf(LF, start) + 1) > 0; [start, size] = [end, 0]) {
      const last = bytes.subarray(start, end);
      if (size <= LIMITS.frameBytes)
        lines.push(size === 0 ? last : Buffer.concat([...pieces.splice(0), last]));
    }
    if (start === bytes.length || size > LIMITS.frameBytes) return lines;
    pieces.push(bytes.subarray(start));
    size += bytes.length - start;
    if (size <= LIMITS.frameBytes) return lines;
    pieces.length = 0;
    throw frameTooLarge();
  };
}

/** Gives the messages that one side sends on a WebSocket. `headers` are those of the handshake's answer. */
export function socketDecoder(
  from: Side,
  headers: Header[],
  onCloseFrame: (code: number, reason: string) => void = () => {},
): Codec {
  const options = { isServer: from === 'client', maxPayload: LIMITS.frameBytes };
  const { extensionName } = PerMessageDeflate;
  // The widest window, kept between messages, reads whatever parameters the two agreed on.
  const extensions = headerValue(headers, 'sec-websocket-extensions')?.includes(extensionName)
    ? { [extensionName]: Object.assign(new PerMessageDeflate(options), { params: {} }) }
    : {};
  const receiver = new Receiver({ ...options, extensions, skipUTF8Validation: true });
  receiver.on('conclude', (code: number, reason: Buffer) => onCloseFrame(code, reason.toString()));
  const take = collector(receiver, 'message');
  return async (bytes) => {
    // ws ends the receiver at a close frame. It unmasks bytes in place, so it gets a copy.
    if (bytes && receiver.writable) await write(receiver, Buffer.from(bytes)).catch(() => {});
    // The messages before a fault come first.
    const messages = take();
    const fault: NodeJS.ErrnoException | null = receiver.errored;
    if (messages.length > 0 || !fault) return messages;
    throw fault.code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH' ? frameTooLarge() : fault;
  };
}

/** Returns a function that takes the stream's output so far. That is bounded, since a few compressed bytes can stand for gigabytes. */
function collector(stream: Writable, event: string): () => Buffer[] {
  const output: Buffer[] = [];
  let size = 0;
  stream.on('error', () => {});
  stream.on(event, (bytes: Buffer) => {
    if (size > LIMITS.frameBytes) stream.destroy(frameTooLarge());
    output.push(bytes);
    size += bytes.length;
  });
  return () => {
    size = 0;
    return output.splice(0);
  };
}

/** A zlib stream that fails never calls a write back. */
function write(stream: Writable, bytes: Buffer): Promise<void> {
  return new Promise((resolve, reject) => {
    stream.once('error', reject).write(bytes, (error) => {
      stream.off('error', reject);
      if (error ?? stream.errored) reject(error ?? stream.errored);
      else resolve();
    });
  });
}
