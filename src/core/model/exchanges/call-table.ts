import { sessionIn } from '../../capture/headers';
import type { Side } from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import { carrierOf, isHttpError, isResumption, type Call, type Exchange } from './exchange';

/** A server that turns 7 into "7" is still understood. */
export const idText = (id: Json): string =>
  id.string ?? (Number.isSafeInteger(id.value) ? String(id.number) : id.text);

type Scope = number | string | undefined;

/** Ids count from the start in each session and on each carrier, and a tap may see several at once. */
const scopeOf = (exchange: Exchange): Scope =>
  carrierOf(exchange)?.request.exchange ?? sessionIn(exchange.request.headers);

export const scopedKey = (exchange: Exchange, id: Json): string => `${scopeOf(exchange)} ${idText(id)}`;

/** An object keeps ids that count up as compactly as an array does, and it too takes 7 and "7" for the same key. */
type CallsById = Record<string | number, Call>;

const keyOf = (id: Json): string | number => (Number.isSafeInteger(id.value) ? id.number! : idText(id));

/** Pairs one connection's responses with their requests. Each side counts its own ids. */
export class CallTable {
  /** Answered calls stay, since an A2A stream answers one request many times. */
  readonly #calls: Record<Side, Map<Scope, CallsById>> = { client: new Map(), server: new Map() };
  readonly #byProgressToken: Record<Side, Map<string, Call[]>> = { client: new Map(), server: new Map() };

  /** The call that has this id in the exchange's session. */
  find(from: Side, id: Json, exchange: Exchange): Call | undefined {
    return this.#calls[from].get(scopeOf(exchange))?.[keyOf(id)];
  }

  /** The calls that asked for MCP progress under a token, oldest first. A token outlives a call that starts a task. */
  withProgressToken(from: Side, token: Json, exchange: Exchange): Call[] {
    return this.#byProgressToken[from].get(scopedKey(exchange, token)) ?? [];
  }

  /** The call that a message makes or answers. */
  match(envelope: Envelope, from: Side, exchange: Exchange, row: number): Call | undefined {
    if (envelope.type === 'notification') return undefined;
    if (envelope.type === 'request') {
      const { id, method, params } = envelope;
      const call: Call = {
        id,
        method,
        params,
        exchange,
        operation: exchange.operation,
        row,
        answered: false,
        replyRow: undefined,
        hasResult: undefined,
        skipsAnswers: false,
      };
      this.#callsIn(scopeOf(exchange), from)[keyOf(id)] = call;
      const token = params.get('_meta').get('progressToken');
      if (token.exists) {
        const sharing = this.withProgressToken(from, token, exchange);
        sharing.push(call);
        this.#byProgressToken[from].set(scopedKey(exchange, token), sharing);
      }
      if (from === 'client') exchange.call ??= call;
      return call;
    }
    const call =
      from === 'server' ? this.#askedBy(envelope.id, exchange) : this.find('server', envelope.id, exchange);
    if (!call) return undefined;
    call.answered = true;
    call.replyRow ??= row;
    if (envelope.type === 'result') call.hasResult = true;
    return call;
  }

  #callsIn(scope: Scope, from: Side): CallsById {
    let calls = this.#calls[from].get(scope);
    if (!calls) this.#calls[from].set(scope, (calls = Object.create(null) as CallsById));
    return calls;
  }

  /** What comes back on a request's own response answers it even under a wrong id: transport errors carry null. */
  #askedBy(id: Json, exchange: Exchange): Call | undefined {
    const own = exchange.call;
    if (own && idText(own.id) === idText(id)) return own;
    // This error refuses the attempt to resume a stream, and is not the call's answer.
    if (isResumption(exchange) && isHttpError(exchange)) return undefined;
    const named = this.find('client', id, exchange);
    return named && (!named.answered || !own) ? named : own;
  }
}
