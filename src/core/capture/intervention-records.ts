/**
 * A tapped connection's traffic is the client's side of it: what the client sent, and what it got. Where the server's
 * side differs, these records say how.
 */

/** A delay is in milliseconds. */
export type Fault = `delay ${number}` | `error ${number}` | `status ${number}` | 'drop' | 'cut' | 'duplicate';

/** `out` is from the client to the server, as in the timeline. */
export type MessageDirection = 'in' | 'out';

/** `abandon` ends a hold or a delay whose sender has given up. */
export type InterventionKind = 'hold' | 'forward' | 'edit' | 'reply' | 'cancel' | 'abandon' | Fault;

/** Something that a tap did to a message. Its bytes are the message as it came. */
export interface InterventionRecord {
  type: 'intervention';
  /** The exchange or the channel that brought the message. */
  exchange: number;
  /** A hold or a delay shares this id with what ends it. */
  intervention: string;
  kind: InterventionKind;
  dir: MessageDirection;
  reason: string;
  /** How many delivery records follow. */
  deliveries?: number | undefined;
}

/** Its bytes are one message that the tap sent on, or sent instead. It follows its intervention. */
export interface DeliveryRecord {
  type: 'delivery';
  exchange: number;
  intervention: string;
  dir: MessageDirection;
}

/** For a head, a chunk or a close that may be the tap's own work. */
export interface Injectable {
  /** The id of the intervention that made it. Without one, it is the server's. */
  intervention?: string | undefined;
}
