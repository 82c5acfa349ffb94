/** What a protocol knows of sending a recorded operation again. */
import type { Identity, Pins } from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import type { Call } from '../../model/exchanges/exchange';
import type { Question } from '../../model/operations/question';

/** As in a saved call: the method `message` has a text or a draft for its params. They are JSON text. */
export interface ReplayRequest {
  method: string;
  params?: string | undefined;
}

/** Something that the client did to an operation under way. */
export interface ReplayMove {
  /** A `message` answers or steers an agent. */
  kind: 'approve' | 'decline' | 'steer' | 'message' | 'cancel';
  /** JSON text: an answer, a steer's arguments, or a message's draft. */
  input?: string | undefined;
  /** What it answers. */
  question?: Question | undefined;
}

/** A later message of the client's in an operation. */
export interface ClientTurn {
  /** These two are of the server's request, if the message is the `reply` to one. */
  method: string;
  params: Json;
  reply?: Envelope | undefined;
  /** The result or the params with which the server had left the operation waiting. */
  waiting: Json | undefined;
}

export interface Replay {
  /** What makes a server answer as it did then. It never names an address. `calls` are the connection's own. */
  pinsOf(identity: Identity, calls: Call[]): Pins;
  /** An operation's first request, or the reason why it must not be sent again. */
  requestOf(call: Call): ReplayRequest | string;
  movesIn(turn: ClientTurn): ReplayMove[];
  /** Patterns of a result's members that say nothing of the call, or that depend on when the client looked. */
  incidentalIn(request: ReplayRequest): string[];
}
