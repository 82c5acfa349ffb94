import type { Side } from '../../capture/records';
import type { Json } from '../../json/json';
import type { Exchange } from '../exchanges/exchange';

/** A broken MUST is an error, and a broken SHOULD a warning. */
export type Level = 'error' | 'warning' | 'note';

/** Something that a peer can do wrong. docs/rules.md is generated from these. */
export interface Rule {
  /** Part of the public contract. */
  id: string;
  /** Its number in the checklist of its protocol, by which the reference is ordered. Rules may share one. */
  number?: number;
  level: Level;
  /** `sender` is whichever side sent the message. */
  side: Side | 'sender';
  /** The revisions or versions in which it holds, as the reference shows them. */
  scope: string;
  /** What must hold, in one sentence. */
  summary: string;
  fix: string;
  /** The address of the passage that says so. */
  spec: string;
  /** It judges values that may be masked. Its findings are put on record, and not derived again. */
  readsSecrets?: boolean;
}

/** Where something was seen. A `Message` is one. */
export interface Place {
  row: number;
  exchange: Exchange;
  from: Side;
}

/** Each but the first three overrides what the rule says, where that depends on the revision or the case. */
export interface ReportDetails {
  /** The offending part of the row's payload, or where a missing one belongs. */
  at?: Json | undefined;
  header?: string | undefined;
  /** The other values on which the finding rests. If one is masked, it cannot be told whether the rule was broken. */
  compared?: (string | undefined)[];
  level?: Level | undefined;
  side?: Side | undefined;
  spec?: string | undefined;
}

/** `message` is one plain sentence. It quotes no secret, and no more than a line of what a peer sent. */
export type Report = (rule: Rule, message: string, place: Place, particulars?: ReportDetails) => void;

/** For what concerns a request or the head of its response, which share a row. */
export const requestPlace = (exchange: Exchange, from: Side): Place => ({
  row: exchange.firstRow,
  exchange,
  from,
});
