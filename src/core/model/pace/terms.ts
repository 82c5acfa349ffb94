import type { CheckContext } from '../check';
import type { Exchange } from '../exchange';

/** What a method means for the notes on timing. */
export type Role =
  | 'cancel'
  /** A notification which shows that work is going on. */
  | 'report'
  /** Silent for as long as nothing changes. */
  | 'subscription'
  /** Silent until its task ends. */
  | 'blocking';

/** The passages on cancelling, and on keeping a client informed. */
interface PaceLinks {
  cancel: string;
  updates: string;
}

/** What those notes need to know of a protocol. */
export interface PaceTerms {
  roleOf(method: string): Role | undefined;
  links(version: string | undefined): PaceLinks;
}

export interface PaceContext extends Pick<CheckContext, 'report' | 'cannotSee'> {
  roleOf: (exchange: Exchange, method: string) => Role | undefined;
  linksOf: (exchange: Exchange) => PaceLinks | undefined;
  hasFinding: (row: number) => boolean;
}
