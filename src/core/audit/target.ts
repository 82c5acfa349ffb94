import type { Header, Identity } from '../capture/records';
import type { ReportDetails, Rule } from '../model/checks/rule';
import type { Exchange } from '../model/exchanges/exchange';
import type { Driver } from '../net/client/driver';
import type { Access } from './access';
import type { Callers } from './callers';
import type { Answer, Probe, Prober } from './prober';
import type { Verdict } from './verdict';

/** Something that the server keeps for one user: a session, or a task. */
export interface StateHandle {
  id: string;
  isInUrl?: boolean;
  /** Sends a harmless request that names it. */
  reuse(probe: Probe): Promise<Answer>;
  /** The same with an id that was made up. */
  imitate?(probe: Probe): Promise<Answer>;
  /** Ends a session that the audit opened. */
  release?(): Promise<unknown>;
}

export interface Connected extends Answer {
  handle?: StateHandle | undefined;
}

/** The server under audit, and how to probe it in its protocol and transport. No probe may call a tool or change anything. */
export interface AuditTarget {
  identity: Identity;
  url: string;
  noun: 'session' | 'task';
  /** Whether `connect` may give a handle to a session or task. */
  keepsState: boolean;
  isSocketSession?: boolean;
  /** The harmless method that the probes call, such as `tools/list`. */
  probeMethod: string;
  /** What `connect` sends, in words. */
  firstRequest: string;
  /** The headers that a client in a browser would have to be allowed. */
  clientHeaders: Header[];
  declaresSignIn?: boolean;
  /** `connect` only makes a handshake, which a server may allow without a credential. */
  hasHandshake?: boolean;
  /** Sends the first request of any client. */
  connect: (prober: Prober, probe: Probe) => Promise<Connected>;
  /** Calls `probeMethod` with no handshake and no session. */
  askAlone: (prober: Prober, probe: Probe) => Promise<Answer>;
  /** Calls `probeMethod` as any client would, after a handshake if the protocol has one. */
  askInSession: (prober: Prober, probe: Probe) => Promise<Answer>;
  /** Fetches what the server offers, as text that is the same for identical replicas. */
  describe(prober: Prober, probe: Probe): Promise<Answer & { description?: string | undefined }>;
  /** The steps that only this protocol has. */
  extraSteps: Step[];
  /** Turns a rule's link into that of the same section in the version in use. */
  linkFor?: (link: string) => string;
}

/** A driver whose server can be audited. A process has no target, since it is not probed. */
export interface Auditable extends Driver {
  auditTarget(task: string | undefined): Promise<AuditTarget | undefined>;
}

/** What is known before anything is sent, and so decides the plan. */
export interface Setup {
  target: AuditTarget;
  callers: Callers;
  replicas: string[];
  /** A page can neither set Origin nor see a preflight. */
  isInBrowser: boolean;
}

/** What the steps of one audit share. */
export interface Audit extends Setup {
  prober: Prober;
  /** The audit's own connection with the user's credentials, made before the first step. */
  own: Connected;
  /** What the user's own traffic had shown when the audit began. */
  access: Access;
  /** Connects, and at once ends any session that this opened. */
  connectBriefly(probe: Probe): Promise<Connected>;
  /** The address has turned out to lead to several replicas that do not know one another's state. */
  isBalanced?: boolean;
  /** What a client with no credential, and one with a made-up credential, got from a server that requires a sign-in. */
  refusals?: { anonymous: Answer; forged: Answer | undefined };
  /** The verdict of an earlier step. */
  concluded: (topic: string) => Verdict | undefined;
  report(rule: Rule, message: string, exchange: Exchange, details?: ReportDetails): void;
}

/** One of the audit's questions. `STEPS` in auditor.ts lists them, and the report words each by its topic. */
export interface Step {
  topic: string;
  /** Each probe that it may send, in words. */
  plan(setup: Setup): string[];
  /** Resolves to undefined if the question does not apply to this server, or the step only reports findings. */
  run(audit: Audit): Promise<Verdict | undefined>;
}
