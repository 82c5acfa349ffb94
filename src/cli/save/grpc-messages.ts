import type { Entry } from '../../core/capture/capture';
import { hasGrpcFraming } from '../../core/capture/headers';
import type { CaptureRecord } from '../../core/capture/records';
import { NO_BYTES } from '../../core/framing/bytes';
import type { MessageCutter } from '../../core/grpc/messages';
import { LIMITS } from '../../core/model/limits';

interface Call {
  /** Its request and its response, without bytes. They say which type its messages have. */
  heads: Entry[];
  cutter?: MessageCutter;
  latestChunk?: CaptureRecord;
  heldBytes: number;
}

/** A gRPC message can be masked only as a whole, so this holds each back until it has ended. */
export class GrpcMessages {
  readonly #calls = new Map<number, Call>();
  readonly #messages = new WeakSet<Entry>();
  /** The calls that have had a message too large to hold. The rest of each cannot be searched, so it becomes zeros. */
  readonly #overLimit = new Set<number>();
  #entries: Entry[] = [];

  /** In `entries`, each chunk of gRPC is one message. `heads` are the earlier records that those need. */
  async regroup(batch: Entry[], isLast: boolean): Promise<{ heads: Entry[]; entries: Entry[] }> {
    const heads = [...this.#calls.values()].flatMap((call) => call.heads);
    const entries: Entry[] = (this.#entries = []);
    for (const entry of batch) {
      const [record, bytes] = entry;
      if (record.type === 'request' && hasGrpcFraming(record.headers))
        this.#calls.set(record.exchange, { heads: [[record, NO_BYTES]], heldBytes: 0 });
      const call = 'exchange' in record && this.#calls.get(record.exchange);
      if (call && record.type === 'response' && hasGrpcFraming(record.headers))
        await this.#respond(call, record);
      if (call && record.type === 'close') this.#end(record.exchange);
      if (record.type === 'close') this.#overLimit.delete(record.exchange);
      if (record.type === 'chunk' && this.#overLimit.has(record.exchange))
        entries.push([record, new Uint8Array(bytes.length)]);
      else if (!call || !call.cutter || record.type !== 'chunk') entries.push(entry);
      else {
        call.latestChunk = record;
        call.heldBytes += bytes.length;
        call.cutter.push(bytes);
        if (call.heldBytes <= LIMITS.frameBytes) continue;
        this.#end(record.exchange);
        this.#overLimit.add(record.exchange);
      }
    }
    if (isLast) for (const exchange of this.#calls.keys()) this.#end(exchange);
    return { heads, entries };
  }

  /** Whether an entry that `regroup` gave is one message, of which nothing more need be held back. */
  isMessage(entry: Entry): boolean {
    return this.#messages.has(entry);
  }

  async #respond(call: Call, response: CaptureRecord): Promise<void> {
    const { MessageCutter } = await import('../../core/grpc/messages');
    call.heads.push([response, NO_BYTES]);
    call.cutter = new MessageCutter((message) => {
      const entry: Entry = [call.latestChunk!, message];
      call.heldBytes -= message.length;
      this.#messages.add(entry);
      this.#entries.push(entry);
    });
  }

  #end(exchange: number): void {
    this.#calls.get(exchange)!.cutter?.end();
    this.#calls.delete(exchange);
  }
}
