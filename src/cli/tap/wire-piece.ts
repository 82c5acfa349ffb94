import type { Readable } from 'node:stream';
import { PieceQueue } from '../../core/net/ports/piece-queue';

/** Some bytes of a body or a channel, as one read gave them. */
export interface WirePiece {
  /** As it came. */
  wire: Buffer;
  /** Without HTTP's chunk sizes, but still compressed. */
  data: Buffer;
  /** HTTP's last chunk and trailers, a WebSocket's ping or pong, or its close. These always pass as they are. */
  kind?: 'trailer' | 'control' | 'close' | undefined;
  /** It ends inside an HTTP chunk or a WebSocket message. */
  isUnfinished?: boolean;
}

/** Unlike iterating the stream, this keeps the bytes that came before an error, and leaves the stream open at their end. */
export function queueOf(stream: Readable): PieceQueue {
  const queue = new PieceQueue(stream);
  stream.on('data', (bytes: Buffer) => queue.push({ bytes }));
  stream.on('end', () => queue.end({}));
  stream.on('error', (error) => queue.end(error));
  stream.on('close', () => queue.end(new Error('the connection was closed')));
  return queue;
}

export async function* piecesOf(queue: PieceQueue): AsyncGenerator<WirePiece> {
  for (let piece = await queue.read(); 'bytes' in piece; piece = await queue.read())
    yield { wire: piece.bytes as Buffer, data: piece.bytes as Buffer };
}
