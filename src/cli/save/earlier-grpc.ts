import { compressedSpans } from '../../core/capture/masking/grpc/protobuf-spans';
import type { Secrets } from '../../core/capture/masking/secrets';
import { MessageCutter, PREFIX_BYTES } from '../../core/grpc/messages';
import { messageTypeAt } from '../../core/grpc/services';
import type { Side } from '../../core/capture/records';

/** Finds known secrets in the compressed messages of one saved gRPC body, which a search of its bytes cannot. */
export class CompressedMessages<Piece extends { bytes: Uint8Array }> {
  readonly #cutter: MessageCutter;
  /** Those that hold the message which has not ended, and where each starts in the body. */
  #pieces: [piece: Piece, start: number][] = [];
  #size = 0;

  /** `onMasked` is given what to write at an offset in a piece, with one character for each byte. */
  constructor(
    url: string,
    from: Side,
    secrets: Secrets,
    onMasked: (piece: Piece, offset: number, text: string) => void,
  ) {
    const search = { secrets, type: messageTypeAt(url, from), scope: 'known' as const };
    this.#cutter = new MessageCutter((bytes, start) => {
      const [first, end] = [start + PREFIX_BYTES, start + bytes.length];
      const [span] = bytes[0] === 1 ? compressedSpans(bytes, [PREFIX_BYTES, bytes.length], search) : [];
      for (const [piece, at] of span ? this.#pieces : []) {
        const text = span!.standIn.slice(
          Math.max(at - first, 0),
          Math.max(at + piece.bytes.length - first, 0),
        );
        if (text) onMasked(piece, Math.max(first - at, 0), text);
      }
      this.#pieces = this.#pieces.filter(([piece, at]) => at + piece.bytes.length > end);
    });
  }

  push(piece: Piece): void {
    this.#pieces.push([piece, this.#size]);
    this.#size += piece.bytes.length;
    this.#cutter.push(piece.bytes);
  }

  end(): void {
    this.#cutter.end();
  }
}
