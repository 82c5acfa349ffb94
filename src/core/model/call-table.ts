import type { Side } from '../capture/records';
import type { Envelope } from '../framing/json-rpc';
import type { Json } from '../json/json';
import type { Call, Exchange } from './exchange';

/** A server that turns 7 into "7" is still understood. */
const keyOf = (id: Json): string => id.string ?? (id.number === undefined ? id.text : String(id.number));

/** Pairs one connection's responses with their requests. Each side counts its own ids. */
export class CallTable {
  readonly #open: Record<Side, Map<string, Call>> = { client: new Map(), server: new Map() };

  find(from: Side, id: Json): Call | undefined {
    return this.#open[from].get(keyOf(id));
  }

  /** The call that a message makes or answers. */
  match(envelope: Envelope, from: Side, exchange: Exchange): Call | undefined {
    if (envelope.type === 'notification') return undefined;
    if (envelope.type === 'request') {
      const { id, method, params } = envelope;
      const call: Call = { id, method, params, exchange, operation: exchange.operation, answered: false };
      this.#open[from].set(keyOf(id), call);
      if (from === 'client') exchange.call ??= call;
      return call;
    }
    const asker = from === 'client' ? 'server' : 'client';
    // What comes back on a request's own response answers it even under a wrong id. Transport errors
    // carry null, and an A2A stream answers one request many times.
    const call = this.find(asker, envelope.id) ?? (from === 'server' ? exchange.call : undefined);
    if (!call) return undefined;
    call.answered = true;
    this.#open[asker].delete(keyOf(call.id));
    return call;
  }
}
