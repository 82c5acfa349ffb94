import type { Exchange } from '../../exchanges/exchange';
import type { CheckContext } from '../check';
import type { ReportDetails } from '../rule';

/** What a method means for the timing checks. */
export type Role =
  | 'cancel'
  /** A notification which shows that work is going on. */
  | 'report'
  /** Silent for as long as nothing changes. */
  | 'subscription'
  /** Silent until its task ends. */
  | 'blocking';

/** What the specification asks in one version. */
interface TimingTerms {
  /** How firmly, and where, it asks a server to stop after the cancel that this request carried. */
  stopping(cancel: Exchange): Pick<ReportDetails, 'level' | 'spec' | 'caveat'>;
  /** The link to what it says of keeping a client informed. */
  updates: string;
}

/** What the timing checks need to know of a protocol. */
export interface ProtocolTiming {
  roleOf(method: string): Role | undefined;
  terms(version: string | undefined): TimingTerms;
}

export interface TimingContext extends Pick<CheckContext, 'report'> {
  roleOf: (exchange: Exchange, method: string) => Role | undefined;
  termsOf: (exchange: Exchange) => TimingTerms | undefined;
  /** Whether a tap has interfered with the session, so that its server may rightly be silent. */
  isDisturbed: (exchange: Exchange) => boolean;
  hasFinding: (row: number) => boolean;
}
