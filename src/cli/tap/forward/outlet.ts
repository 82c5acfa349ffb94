import type { Writable } from 'node:stream';
import type { Codec } from '../codecs';
import type { WirePiece } from '../wire-piece';
import { send, type Flow } from './flow';

/**
 * The sending end of a stream. Until a frame changes, the bytes go out exactly as they came. From then on they are
 * encoded anew, since chunk sizes and compression depend on all that came before. What goes to the client is recorded.
 */
export class Outlet {
  /** What was sent ends inside an HTTP chunk or a WebSocket message, so encoding cannot start. */
  isUnfinished = false;
  readonly #flow: Flow;
  readonly #to: Writable;
  #encode: Codec | undefined;
  /** What has not been sent yet, in two forms: `pieces` go out if nothing changes, and `frames` if encoding starts. */
  #kept: { pieces: WirePiece[]; size: number; frames: Buffer[] } = { pieces: [], size: 0, frames: [] };
  /** The head has not gone out, since a change of a frame would change it too. */
  keepsHead: boolean;
  #hasSentData = false;
  #isClosed = false;
  #sent: Promise<void> | undefined;

  constructor(flow: Flow, to: Writable) {
    this.#flow = flow;
    this.#to = to;
    this.keepsHead = flow.format.changedHead !== undefined;
    if (flow.format.head && !this.keepsHead) this.#write(flow.format.head);
    if (flow.format.isReframed) this.startEncoding();
  }

  /** Resolves once all that was sent has been written, and the receiver can take more. */
  get sent(): Promise<void> | undefined {
    return this.#sent;
  }

  get isEncoding(): boolean {
    return this.#encode !== undefined;
  }

  get keptSize(): number {
    return this.#kept.size;
  }

  get keepsFrames(): boolean {
    return this.#kept.frames.length > 0;
  }

  /** Why no frame can be changed, if none can. */
  get obstacle(): string | undefined {
    return this.#encode ? undefined : this.#flow.format.obstacle?.(this.#hasSentData);
  }

  keep(piece: WirePiece): void {
    if (this.#encode) return;
    this.#kept.pieces.push(piece);
    this.#kept.size += piece.wire.length;
  }

  /** Data that goes on unchanged. */
  pass(bytes: Buffer): void {
    if (bytes.length === 0) return;
    if (this.#encode) this.deliver(bytes, bytes);
    else this.#kept.frames.push(bytes);
  }

  /** Sends the pieces that were kept. */
  release(): void {
    this.#writeKeptHead(this.#flow.format.head);
    for (const piece of this.#takeKept().pieces) {
      this.passWire(piece);
      this.isUnfinished = piece.isUnfinished ?? false;
      this.#hasSentData = true;
    }
  }

  passWire({ wire, data }: WirePiece): void {
    if (this.#isClosed) return;
    if (this.#flow.dir === 'in') this.#flow.log.record('server', data);
    if (this.#encode) this.#after(() => send(this.#to, wire));
    else this.#write(wire);
  }

  startEncoding(): void {
    if (this.#encode) return;
    this.#writeKeptHead(this.#flow.format.changedHead);
    this.#encode = this.#flow.format.encoder();
    for (const bytes of this.#takeKept().frames) this.pass(bytes);
  }

  /** `recorded` differs from `bytes` only by the tap's own rewriting. */
  deliver(bytes: Buffer, recorded: Buffer, intervention?: string): void {
    if (this.#isClosed) return;
    this.startEncoding();
    if (this.#flow.dir === 'in') this.#flow.log.deliver(recorded, intervention);
    this.#sendEncoded(bytes);
  }

  end(): void {
    if (this.#encode && !this.#isClosed) this.#sendEncoded(undefined);
  }

  /** Ends the body where the tap wants it to. Nothing more is sent. */
  close(): void {
    const { lastChunk } = this.#flow.format;
    this.end();
    if (lastChunk) this.#after(() => send(this.#to, lastChunk));
    this.#isClosed = true;
  }

  #takeKept(): { pieces: WirePiece[]; frames: Buffer[] } {
    const kept = this.#kept;
    this.#kept = { pieces: [], size: 0, frames: [] };
    return kept;
  }

  #writeKeptHead(head: Buffer | undefined): void {
    if (this.keepsHead) this.#write(head!);
    this.keepsHead = false;
  }

  #write(bytes: Buffer): void {
    this.#sent = send(this.#to, bytes) ?? this.#sent;
  }

  #sendEncoded(bytes: Buffer | undefined): void {
    this.#after(async () => send(this.#to, Buffer.concat(await this.#encode!(bytes))));
  }

  /** A compressor answers later, so each write waits for the one before it. */
  #after(write: () => Promise<void> | undefined): void {
    this.#sent = (this.#sent ?? Promise.resolve()).then(write).catch(() => void this.#to.destroy());
  }
}
