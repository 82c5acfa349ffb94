/** gRPC's framing: each message follows one byte that says whether it is compressed, and four that give its length. */
import { Inflate, Z_SYNC_FLUSH } from 'pako';

export const PREFIX_BYTES = 5;

/** The values of `grpc-encoding` that can be uncompressed. */
export const ENCODINGS = ['gzip', 'deflate'];

export function withPrefix(message: Uint8Array, isCompressed = false): Uint8Array {
  const bytes = new Uint8Array(PREFIX_BYTES + message.length);
  bytes[0] = Number(isCompressed);
  new DataView(bytes.buffer).setUint32(1, message.length);
  bytes.set(message, PREFIX_BYTES);
  return bytes;
}

/** The size, with its prefix, of the message that starts at an offset. Infinite until its prefix is whole. */
export const sizeAt = (bytes: Uint8Array, at = 0): number =>
  bytes.length - at < PREFIX_BYTES
    ? Infinity
    : PREFIX_BYTES +
      bytes[at + 1]! * 2 ** 24 +
      ((bytes[at + 2]! << 16) | (bytes[at + 3]! << 8) | bytes[at + 4]!);

function joined(pieces: Uint8Array[], size: number): Uint8Array {
  if (pieces.length === 1) return pieces[0]!;
  const whole = new Uint8Array(size);
  pieces.reduce((offset, piece) => (whole.set(piece, offset), offset + piece.length), 0);
  return whole;
}

/** Cuts a body into its messages as it arrives. Each is given with its prefix, and with its offset in the body. */
export class MessageCutter {
  readonly #onMessage: (bytes: Uint8Array, start: number) => void;
  #pieces: Uint8Array[] = [];
  #held = 0;
  #needed = PREFIX_BYTES;
  #start = 0;

  constructor(onMessage: (bytes: Uint8Array, start: number) => void) {
    this.#onMessage = onMessage;
  }

  push(chunk: Uint8Array): void {
    this.#pieces.push(chunk);
    this.#held += chunk.length;
    if (this.#held < this.#needed) return;
    let rest = joined(this.#pieces, this.#held);
    for (let size; (size = sizeAt(rest)) <= rest.length; rest = rest.subarray(size))
      this.#give(rest.subarray(0, size));
    this.#pieces = rest.length > 0 ? [rest] : [];
    this.#held = rest.length;
    this.#needed = rest.length < PREFIX_BYTES ? PREFIX_BYTES : sizeAt(rest);
  }

  /** Gives what there is of a message that was cut off. */
  end(): void {
    if (this.#held > 0) this.#give(joined(this.#pieces.splice(0), this.#held));
    this.#held = 0;
  }

  #give(bytes: Uint8Array): void {
    this.#start += bytes.length;
    this.#onMessage(bytes, this.#start - bytes.length);
  }
}

interface Uncompressed {
  message: Uint8Array;
  problem: string | undefined;
  isOverLimit: boolean;
}

/** Gives as much as could be uncompressed, and says why if that is not all. */
export function uncompress(bytes: Uint8Array, limit: number): Uncompressed {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const inflater = new Inflate();
  inflater.onData = (piece: Uint8Array) => {
    pieces.push(piece);
    if ((size += piece.length) > limit) throw new RangeError(`it would be over ${limit / 1e6} MB`);
  };
  let problem: string | undefined;
  try {
    inflater.push(bytes, Z_SYNC_FLUSH);
    if (inflater.err || !inflater.ended) problem = inflater.msg || 'it ends too soon';
  } catch (error) {
    problem = (error as Error).message;
  }
  return { message: joined(pieces, size), problem, isOverLimit: size > limit };
}

/** The protobuf in one whole message of a body. Throws an error that says why there is none. */
export function withoutPrefix(bytes: Uint8Array, encoding: string | undefined, limit: number): Uint8Array {
  const [size, flag = 0] = [sizeAt(bytes), bytes[0]];
  if (flag > 1) throw new Error(`Not a gRPC message: its first byte is ${flag}, and must be 0 or 1.`);
  if (size === Infinity)
    throw new Error(`Cut off after ${bytes.length} of the 5 bytes that start a message.`);
  const [stated, came] = [size - PREFIX_BYTES, bytes.length - PREFIX_BYTES];
  if (stated > came) throw new Error(`Cut off after ${came} of the message’s ${stated} bytes.`);
  if (stated < came) throw new Error(`${came - stated} more bytes follow the one message that is expected.`);
  if (flag === 0) return bytes.subarray(PREFIX_BYTES);
  if (came > 0 && bytes.subarray(PREFIX_BYTES).every((byte) => byte === 0))
    throw new Error('Only zeros are left of this compressed message, since it could not be masked in part.');
  if (!encoding || encoding === 'identity')
    throw new Error('Marked as compressed, but no grpc-encoding says how.');
  if (!ENCODINGS.includes(encoding))
    throw new Error(`Compressed with ${encoding}. Wirelens reads only ${ENCODINGS.join(' and ')}.`);
  const { message, problem } = uncompress(bytes.subarray(PREFIX_BYTES), limit);
  if (problem) throw new Error(`Cannot be uncompressed with ${encoding}: ${problem}.`);
  return message;
}
