import type { Conclusion, Header, Identity } from '../capture/records';
import type { ReportDetails, Rule } from '../model/checks/rule';
import type { Exchange } from '../model/exchanges/exchange';
import type { Driver } from '../net/client/driver';
import type { Access } from './access';
import type { Callers } from './callers';
import type { Answer, Probe, Prober } from './prober';

/** Something that the server keeps for one user: a session, or a task. */
export interface StateHandle {
  id: string;
  isInUrl?: boolean;
  /** Asks something harmless that needs it. */
  reuse(probe: Probe): Promise<Answer>;
  /** The same with an id that was made up. */
  imitate?(probe: Probe): Promise<Answer>;
  /** Ends it, if we began it. */
  release?(): Promise<unknown>;
}

export interface Connected extends Answer {
  handle?: StateHandle | undefined;
}

/** How to ask one protocol, on one transport, an audit's questions. Nothing here may call a tool or change anything. */
export interface AuditTarget {
  identity: Identity;
  url: string;
  noun: 'session' | 'task';
  /** Whether there may be one of those to hold. */
  keepsState: boolean;
  isSocketSession?: boolean;
  /** The harmless method, and what `connect` sends, for the plan. */
  probeMethod: string;
  firstRequest: string;
  /** The headers that a client in a browser would have to be allowed. */
  clientHeaders: Header[];
  declaresSignIn?: boolean;
  /** Entering is only a handshake, which a server may leave open to all. */
  hasHandshake?: boolean;
  /** Begins as any client would. */
  connect: (prober: Prober, probe: Probe) => Promise<Connected>;
  /** Asks with no handshake and no session. */
  askAlone: (prober: Prober, probe: Probe) => Promise<Answer>;
  /** Asks as any client would, after whatever opening that needs. */
  askInSession: (prober: Prober, probe: Probe) => Promise<Answer>;
  /** What replicas should agree on, as text that is equal if they do. */
  describe(prober: Prober, probe: Probe): Promise<Answer & { description?: string | undefined }>;
  /** A step that only this protocol has. */
  extra?: Step | undefined;
}

/** A driver whose server can be audited. Nothing is returned where there is nothing to probe. */
export interface Auditable extends Driver {
  auditTarget(task: string | undefined): AuditTarget | undefined;
}

/** What the steps of one audit share. */
export interface Audit {
  target: AuditTarget;
  prober: Prober;
  callers: Callers;
  replicas: string[];
  /** Our own way in, made before the first step. */
  own: Connected;
  /** What the user's own traffic had shown when the audit began. */
  access: Access;
  /** Enters, and ends at once whatever that opened. */
  connectBriefly(probe: Probe): Promise<Connected>;
  /** The address has turned out to lead to several replicas that do not know one another's state. */
  isBalanced?: boolean;
  /** By an earlier step. */
  concluded: (topic: string) => Verdict | undefined;
  report(rule: Rule, message: string, exchange: Exchange, particulars?: ReportDetails): void;
}

export type Setup = Pick<Audit, 'target' | 'callers' | 'replicas'> & { isInBrowser: boolean };

export interface Step {
  topic: string;
  /** Each probe that it may send, in words. */
  plan(setup: Setup): string[];
  /** Nothing where the question does not arise. */
  run(audit: Audit): Promise<Verdict | undefined>;
}

export type Verdict = Omit<Conclusion, 'topic'>;

export const measured = (answer: string, reason: string, exchanges: number[]): Verdict => ({
  answer,
  reason,
  exchanges,
  basis: 'measured',
});

export const inferred = (answer: string, reason: string, exchanges: number[] = []): Verdict => ({
  answer,
  reason,
  exchanges,
  basis: 'inferred',
});

export const notObservable = (reason: string, exchanges: number[] = []): Verdict => ({
  answer: 'not observable',
  reason,
  exchanges,
  basis: 'not observable',
});
