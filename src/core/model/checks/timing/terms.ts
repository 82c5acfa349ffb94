import type { Exchange } from '../../exchanges/exchange';
import type { CheckContext } from '../check';

/** What a method means for the timing checks. */
export type Role =
  | 'cancel'
  /** A notification which shows that work is going on. */
  | 'report'
  /** Silent for as long as nothing changes. */
  | 'subscription'
  /** Silent until its task ends. */
  | 'blocking';

/** Links to what the specification says of cancelling, and of keeping a client informed. */
interface TimingLinks {
  cancel: string;
  updates: string;
}

/** What the timing checks need to know of a protocol. */
export interface ProtocolTiming {
  roleOf(method: string): Role | undefined;
  links(version: string | undefined): TimingLinks;
}

export interface TimingContext extends Pick<CheckContext, 'report'> {
  roleOf: (exchange: Exchange, method: string) => Role | undefined;
  linksOf: (exchange: Exchange) => TimingLinks | undefined;
  hasFinding: (row: number) => boolean;
}
