import type { ActionKind, Diagnosis, Identity } from '../capture/records';
import type { Operation } from '../model/operation';
import type { Line } from './line';
import type { HttpRequest } from './ports';
import type { Probes } from './probes';

/** What the user can do to an operation now, and what each action would put on the wire. */
export interface Controls {
  effects: Partial<Record<ActionKind, string>>;
  /** What a steer takes: free text, or new arguments in place of these. */
  steering?: { type: 'text' } | { type: 'arguments'; current: string; schema: unknown };
}

/** Something about a connection that the user may want to decide. */
export interface Notice {
  text: string;
  choices: { id: string; label: string }[];
}

/** What the user gave with an action. MCP reads either type as JSON; A2A sends a text or a data part. */
export interface Input {
  type: 'text' | 'json';
  text: string;
}

/** The live side of one operation. An action is called only while `controls` offers it. */
export interface Pilot {
  controls(): Controls;
  cancel(): void;
  approve(answer: Input | undefined): void;
  decline(answer: Input | undefined): void;
  steer(input: Input): void;
}

/** Speaks a protocol on a line. `params` is JSON text. */
export interface Driver {
  identity: Identity;
  /** Runs once connected, and resolves when the catalog is in. */
  start(): Promise<void>;
  /** Whether this request should wait for a catalog that is still loading. */
  needsCatalog?(method: string, params: string | undefined): boolean;
  request(method: string, params: string | undefined): Operation;
  message(text: string): Operation;
  preview(method: string, params: string | undefined): HttpRequest;
  pilot(operation: Operation): Pilot | undefined;
  notice?(): Notice | undefined;
  choose?(choice: string): void;
  farewell?(): void;
}

/** A driver if the server speaks the protocol, a diagnosis if it does but cannot be used, and else nothing. */
export type Detector = (line: Line, probes: Probes) => Promise<Driver | Diagnosis | undefined>;
