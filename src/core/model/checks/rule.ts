import type { Side } from '../../capture/records';
import type { Json } from '../../json/json';
import type { Exchange } from '../exchanges/exchange';
import type { Need } from './evidence';

/** A broken MUST is an error, a broken SHOULD a warning, and advice a note. Any other choice needs a `caveat`. */
export type Level = 'error' | 'warning' | 'note';

/** Something that a peer can do wrong. docs/rules.md is generated from these. */
export interface Rule {
  /** Part of the public contract. */
  id: string;
  /** The requirement that it checks, which orders docs/rules.md. Share a related rule's number, or take the next. */
  number?: number;
  level: Level;
  /** `sender` is whichever side sent the message. */
  side: Side | 'sender';
  /** The revisions or versions in which it holds, as docs/rules.md shows them. */
  scope: string;
  /** What must hold, in one sentence. */
  summary: string;
  fix: string;
  /** Ends each finding's message, where the evidence is circumstantial or the text is not of one mind. */
  caveat?: string;
  /** The address of the passage that says so. */
  spec: string;
  /** What the source must have seen for a finding to stand. Without that, the rule is "not observable". */
  needs?: Need[];
  /** It reads values that a saved capture masks, so its findings are recorded and not derived again. */
  readsSecrets?: boolean;
  /** For a rule of no one protocol, the `REACH` of the interventions through which its findings still stand. */
  survives?: number;
}

/**
 * The ids of a protocol's rules, with white space between, whose findings can stand though a tap stepped in. Any other
 * rule is then "not observable" for that call, so a new rule blames nobody for what Wirelens did.
 */
export interface Grounds {
  /** One message shows the fault, so other messages may be changed or missing. */
  message: string;
  /** The messages of one call show it, in their order, whenever they come. */
  call: string;
  /** The member in which a server repeats what it was sent, faults included. */
  echo?: string;
}

/** The row that a finding is about. A `Message` can be passed as one. */
export interface Place {
  row: number;
  exchange: Exchange;
  from: Side;
}

export interface ReportDetails {
  /** The offending part of the row's payload, or where a missing one belongs. */
  at?: Json | undefined;
  header?: string | undefined;
  /** The other values on which the finding rests. If one of them is masked, the rule is "not observable". */
  compared?: (string | undefined)[];
  /** What this finding needs besides the rule's own `needs`. A false entry is skipped. */
  needs?: (Need | false | undefined)[];
  /** These override the rule's, where they depend on the revision or the case. */
  level?: Level | undefined;
  caveat?: string | undefined;
  side?: Side | undefined;
  spec?: string | undefined;
}

/** The caveat of a note about something that the text describes as a matter of course. */
export const ONLY_DESCRIBED = 'The specification describes this, but has no MUST or SHOULD for it.';

/** The caveat of a warning about a task that leaves a terminal state. */
export const ONLY_TERMINAL = 'The specification defines that state as terminal, but has no MUST for it.';

/** `message` is one plain sentence. It quotes no secret, and no more than a line of what a peer sent. */
export type Report = (rule: Rule, message: string, place: Place, details?: ReportDetails) => void;

/** The place for a finding about a request or its response's headers, which share a row. */
export const requestPlace = (exchange: Exchange, from: Side): Place => ({
  row: exchange.firstRow,
  exchange,
  from,
});

/** Whether the source saw what a rule needs. If it did not, the rule is recorded as "not observable". */
export type CanCheck = (rule: Rule, exchange: Exchange, needs?: ReportDetails['needs']) => boolean;
