import type { InterventionRecord, MessageDirection, Timed } from '../../capture/records';

/** Where some bytes lie in the `tap` body of their exchange. */
export interface Span {
  start: number;
  size: number;
}

/** One thing that a tap did to a message, and its row. */
export interface Intervention extends Timed<InterventionRecord> {
  row: number;
  /** The message in words, such as “the quote request”. */
  subject: string;
  original: Span;
  delivered: (Span & { dir: MessageDirection })[];
  /** The hold or the delay that it ends, or for one of those, what ended it. */
  partner?: Intervention | undefined;
}

/** How far interventions have moved what the server saw and said from what the client did. Each includes those before. */
export const REACH = {
  none: 0,
  /** The same messages, at other times. */
  timing: 1,
  /** Messages were changed, added or removed. */
  content: 2,
  /** The two sides are not talking about the same call, or in the same version. */
  meaning: 3,
} as const;

export const keepsBack = ({ kind }: Intervention): boolean => kind === 'hold' || kind.startsWith('delay');

export const alters = (intervention: Intervention): boolean =>
  !keepsBack(intervention) && intervention.kind !== 'forward';

export const misleadsServer = (intervention: Intervention): boolean =>
  intervention.dir === 'out' && alters(intervention);

/** All the interventions in one exchange or one operation. */
export class Interference {
  reach: number = REACH.none;
  count = 0;
  latest!: Intervention;
  /** The latest that did more than keep a message back. */
  alteration: Intervention | undefined;
  /** The server got other messages than the client sent. */
  misledServer = false;
  /** The holds and delays that have not ended. */
  readonly open = new Set<Intervention>();

  add(intervention: Intervention, reach: number): void {
    this.reach = Math.max(this.reach, reach);
    this.latest = intervention;
    if (alters(intervention)) this.alteration = intervention;
    this.misledServer ||= misleadsServer(intervention);
    if (keepsBack(intervention)) this.open.add(intervention);
    if (intervention.partner) this.open.delete(intervention.partner);
    else this.count++;
  }
}
