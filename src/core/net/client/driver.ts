import type { ActionKind, Diagnosis, Identity } from '../../capture/records';
import type { CatalogItem } from '../../model/catalog';
import type { Operation } from '../../model/operations/operation';
import type { Probes } from '../transport/probes';
import type { Outgoing } from '../transport/transfer';
import type { LiveConnection } from './live-connection';
import type { MessageDraft } from './message-draft';

/** What the user can do to an operation now, and what each action would put on the wire. */
export interface Controls {
  effects: Partial<Record<ActionKind, string>>;
  /** What a steer takes: free text, or new arguments in place of these. */
  steering?: { type: 'text' } | { type: 'arguments'; current: string; schema: unknown };
}

/** A way out of the particular trouble that an operation is in. */
export interface Offer {
  label: string;
  effect: string;
  take(): void;
}

/** What the user gave with an action. MCP reads either type as JSON; A2A sends a text or a data part. */
export interface Input {
  type: 'text' | 'json';
  text: string;
  /** Words to send along with data. */
  remark?: string;
}

/** The live side of one operation. An action is called only while `controls` offers it. */
export interface OperationController {
  controls(): Controls;
  offers?(): Offer[];
  cancel(): void;
  approve?(answer: Input | undefined): void;
  decline?(answer: Input | undefined): void;
  steer?(input: Input): void;
}

/** A request before anyone has said why, or how urgently, it is sent. */
export type Prepared = Omit<Outgoing, 'cause' | 'priority'>;

export interface Completion {
  /** JSON text, from the catalog. */
  ref: string;
  name: string;
  value: string;
  /** The other values so far, as the JSON text of an object. */
  context: string;
}

/** Speaks a protocol on a line. `params` is JSON text. */
export interface Driver {
  readonly identity: Identity;
  /** Runs whenever the connection is made or made again, and resolves when the catalog is in. */
  start(): Promise<void>;
  /** Makes the connection again, or says why it cannot. It sends no call of the user's. */
  reopen(probes: Probes): Promise<Diagnosis | undefined>;
  request(method: string, params: string | undefined): Operation;
  /** The call that a raw request stands for, in a binding that has no JSON-RPC envelopes. */
  restMethodOf?(request: Prepared): string | undefined;
  /** Sends a call whose bytes are given, and follows it as any other. */
  startRaw(operation: Operation, request: Outgoing, params: string | undefined): void;
  /** For agents alone: these three. */
  message?(draft: MessageDraft): Promise<Operation>;
  compose?(draft: MessageDraft): [method: string, params: string];
  /** The context that the next message goes on with. */
  readonly contextId?: string | undefined;
  /** The next request as it would be sent. With `takesId`, the one after it gets another id. */
  prepare(method: string, params: string | undefined, takesId: boolean): Prepared;
  /** An earlier request's params, without what has to be new each time. */
  freshen(params: string): string;
  controllerOf(operation: Operation): OperationController | undefined;
  /** The protocol's other methods, to offer beside the catalog. */
  methods(): CatalogItem[];
  settings(): Setting[];
  complete?(completion: Completion): Promise<string[]>;
  /** Follows a task that an earlier visit started. `params` started it, perhaps in the session of that id. */
  pickUp(operation: Operation, params: string | undefined, sessionId: string | undefined): void;
  /** What picking its tasks up would need. */
  readonly sessionId?: string | undefined;
  /** Fetches what the server kept back until now. */
  signedIn(): Promise<void>;
  farewell?(): void;
  /** Set by whoever will make the connection again. */
  onLost?: (loss: Loss) => void;
}

export interface Loss {
  diagnosis: Diagnosis;
  /** A process that ended is started again only when the user says so. */
  needsUser?: boolean;
  /** The user asked for a fresh start, so it does not count as a server that keeps failing. */
  isWanted?: boolean;
}

/** A driver if the server speaks the protocol, a diagnosis if it does but cannot be used, and else nothing. */
export type Detector = (live: LiveConnection, probes: Probes) => Promise<Driver | Diagnosis | undefined>;

/** A driver's knob, which can be turned while connected. A switch is "on" or "off". */
export interface Setting {
  label: string;
  hint?: string;
  control: 'switch' | 'lines' | 'json' | 'button' | { options: string[] };
  value: string;
  set(value: string): void | Promise<void>;
}
