/** What the mock needs to know of a protocol. The rest of it deals in calls, steps and runs. */
import type { Envelope } from '../framing/json-rpc';
import type { Json } from '../json/json';
import { withMembers } from '../json/text';
import type { Exchange } from '../model/exchanges/exchange';
import type { State } from '../model/operations/states';

/** A request, in the terms by which a recorded one and a live one are compared. */
export interface Asked {
  method: string;
  params: Json;
  /** Such as `MCP 2026-07-28`. An answer in one dialect is never given in another. */
  dialect: string;
  /** The method and the tool or prompt, such as `tools/call add`. */
  title: string;
  /** A JSON object, without what differs from one client to the next. */
  args: string;
  /** `open` starts an operation. The others belong to the task of an earlier one, and `read` does not change it. */
  role: 'open' | 'input' | 'cancel' | 'read';
  ids: Ids;
  /** Among equal calls, those that were recorded with the same variant come first. */
  variant?: string | undefined;
}

/** The ids that are new with each run. */
export type Ids = Partial<Record<'task' | 'context' | 'message', string>>;

/** A message of the server's, without its envelope. `body` is the JSON text of its result, error or params. */
export interface Reply {
  type: Envelope['type'];
  method?: string | undefined;
  body: string;
}

/** Where the replies to one live call go. Once it has ended, it takes no more. */
export interface Outlet {
  send(reply: Reply): void;
  end(): void;
  /** Nothing more will come until the client acts. */
  pause?(): void;
}

export interface LiveCall extends Outlet {
  asked: Asked;
  client: Client;
  turns: Turns;
  readonly isOpen: boolean;
}

/** How often one client has drawn from each list of recorded answers. */
export type Turns = Map<object, number>;

/** One session or socket. Clients that have neither share one. */
export interface Client {
  /** Sends what is no part of a call's own stream. */
  aside(reply: Reply): void;
  /** Sends a request of the server's, through the call if that is still open. */
  ask(request: Reply, call: LiveCall, onAnswer: (answer: Envelope) => void): void;
}

/** Follows the task of one run, so that it can be read or canceled at a point where the recording did not. */
export interface LiveTask {
  readonly state: State | undefined;
  /** Is given each reply that is played, and the recorded call that it belongs to. */
  see(reply: Reply, source: Asked): void;
  /** Fits the replies of a recorded call to a live one that asked for them in another form. */
  outletFor(call: LiveCall, recorded: Asked): Outlet;
  /** Answers from what has been played so far. Returns false if it cannot. */
  read(call: LiveCall): boolean;
  /** Answers a cancel, and tells the calls that are still open. */
  cancel(call: LiveCall, open: LiveCall[]): void;
  /** Live calls that wait for the task, though their recorded calls have ended. */
  readonly followers: LiveCall[];
  /** Ends the followers, since the recording has no more. */
  release(): void;
}

export interface MockProtocol {
  /** Undefined for a recorded request that a mock has no use for. */
  recorded(method: string, params: Json, exchange: Exchange): Asked | undefined;
  /** What a recorded message of the server's says of its task. */
  taskIn(envelope: Envelope, asked: Asked | undefined): { ids: Ids; state: State | undefined } | undefined;
  /** The reply to keep for a recorded message. Undefined if it is not to be played. */
  replyOf(envelope: Envelope, exchange: Exchange, asked: Asked): Reply | undefined;
  /** Puts the live call's tokens into a reply. Undefined if that client did not ask for it. */
  addressed(reply: Reply, call: LiveCall): Reply | undefined;
  /** Whether a call is open after its last recorded reply, as a subscription is. */
  staysOpen(asked: Asked): boolean;
  /** Whether a client can cancel or steer while it waits for this call. */
  canInterrupt(asked: Asked): boolean;
  createTask(): LiveTask;
  codes: { noTask: number; taskEnded: number };
}

export const errorReply = (code: number, message: string, data?: unknown): Reply => ({
  type: 'error',
  body: JSON.stringify({ code, message, data }),
});

export function finish(outlet: Outlet, reply: Reply): void {
  outlet.send(reply);
  outlet.end();
}

export const bodyOf = (envelope: Envelope): Json =>
  envelope.type === 'result' ? envelope.result : envelope.type === 'error' ? envelope.error : envelope.params;

/** A call about a task that began elsewhere is told from others by the task's id. */
export const standalone = (asked: Asked): Asked =>
  asked.role === 'open'
    ? asked
    : { ...asked, args: withMembers(asked.args, { taskId: JSON.stringify(asked.ids.task) }) };
