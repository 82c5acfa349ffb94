import type { Answer, Probe, Prober } from '../../audit/prober';
import type { Channel, Header, Pins, RequestRecord, Transport } from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';
import type { Json } from '../../json/json';
import type { Level } from '../../model/checks/rule';
import type { Exchange, Message } from '../../model/exchanges/exchange';
import type { Prepared } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import type { Outgoing, Transfer } from '../../net/transport/transfer';
import type { Reason } from '../errors';
import type { Verb, Version } from '../methods';

/** All that differs between A2A's protocol bindings. To add one, implement this and list it in `BINDINGS`. */
export interface Binding {
  transport: Transport<'a2a'>;
  /** What cards call it, in lower case. */
  cardNames: string[];
  /** The encoding of its objects in 0.3. In 1.0 all bindings share one. */
  legacyEncoding: Exclude<Encoding, '1.0'>;
  /** Its messages are JSON-RPC. */
  hasEnvelopes: boolean;
  /** Calls share a channel, so only its id ties a response to its request. */
  isMultiplexed?: boolean;
  /** For a binding that has the tenant, the method and most params in the URL. */
  routes?: {
    match(httpMethod: string, url: string, statedVersion: string | undefined): Route | undefined;
    /** Whether the server lacks the request's route, as an agent of the other version would. */
    isMissing(exchange: Exchange): boolean;
  };
  /** For gRPC, whose messages are protobuf, and which a page cannot speak by itself. */
  protobuf?: {
    /** Must have resolved before the binding prepares a request. */
    load(): Promise<unknown>;
    methodAt(url: string): Omit<Route, 'taskId'> | undefined;
  };
  errors: ErrorFormat;
  /** The media types of a body, best first, and whether they are a MUST. `streamSection` is the specification's section on streams. */
  mediaTypes(version: Version): { body: string[]; isRequired: boolean; streamSection?: string };

  /** The URLs that an interface of a card may mean, the likeliest first. None if this binding cannot use the address. */
  resolveUrls(address: string, cardUrl: string): URL[];
  /** Builds a request. Throws a `UsageError` for a call that the binding cannot carry. */
  prepare(call: OutgoingCall): Prepared;
  createClient(live: LiveConnection, sender: Sender): BindingClient;
  /** For a binding that needs more than the request itself to send an audit's probe. */
  audit?: {
    /** What is sent first, in words, for the audit's plan. */
    preamble: string;
    /** `pins` are those of the connection that is audited. The prober's own connection lacks them. */
    ask(
      prober: Prober,
      probe: Probe,
      request: Prepared,
      credentials: Credentials,
      pins: Pins,
    ): Promise<Answer>;
  };

  /** Finds the A2A call in a request that someone else wrote. */
  recognise(request: ForeignRequest): RecognisedCall | undefined;
  /** Whether someone else's request opens a channel of this binding. */
  isHandshake?(request: RequestRecord): boolean;
  /** Whether a recorded request uses this binding. For a message on a channel, this is given the handshake. */
  carries(request: RequestRecord): boolean;
}

/** How objects are written as JSON. 0.3 has one form after its JSON Schema, and another after its proto. */
export type Encoding = '1.0' | '0.3' | '0.3 proto';

/** A version of A2A over a binding. */
export interface Dialect {
  version: Version;
  binding: Binding;
}

export const encodingOf = ({ version, binding }: Dialect): Encoding =>
  version === '1.0' ? version : binding.legacyEncoding;

/** The interface that requests go to. */
export interface Target extends Dialect {
  endpoint: { readonly url: string };
  tenant?: string | undefined;
  /** The headers of a tapped client, which our requests repeat. */
  headers?: Header[];
}

export interface OutgoingCall extends Target {
  id: number;
  method: string;
  /** JSON text. */
  params: string;
  /** The URIs of the extensions to ask for, separated by commas. */
  extensions: string;
}

/** The user's credentials, by the names of the card's security schemes. */
export type Credentials = Record<string, string>;

/** What a client reads of its session. Both may change while it is in use. */
export type Sender = Readonly<{ target: Target; credentials: Credentials }>;

/** Sends one session's requests. All but `send` are for a binding that keeps a channel open. */
export interface BindingClient {
  /** Closing the transfer cancels the request or its stream, in the binding's way. It does not cancel the task. */
  send(request: Outgoing): Transfer;
  /** Returns the channel, and opens it first if need be. */
  openChannel?(): Transfer;
  /** Is given every message of the connection. */
  receive?(message: Message): void;
  credentialsChanged?(): void;
  /** Why the channel must not be opened again until the user asks, if it must not. */
  readonly whyNotReopen?: string | undefined;
}

export interface ForeignRequest {
  method: string;
  url: string;
  body: string;
  envelope?: Envelope | undefined;
  /** The kind of channel that it was sent on. */
  channel?: Channel | undefined;
  /** It was sent as gRPC, and `body` is its message as ProtoJSON. */
  isGrpc?: boolean | undefined;
  /** The A2A version that it states. */
  version?: string | undefined;
}

/** What a call's method and address say. */
export interface Route {
  method: string;
  version: Version;
  /** The interface's URL. */
  url: string;
  taskId: string | undefined;
}

export interface RecognisedCall extends Route, Pick<RequestRecord, 'restMethod'> {
  params: Json;
  /** Absent where the URL includes it. */
  tenant?: string | undefined;
}

/** How a binding writes errors. In every binding, Wirelens names an error by its JSON-RPC code. */
export interface ErrorFormat {
  codeOf(error: Json): number | undefined;
  /** The code that the response implies, for an error that names none. */
  impliedCode?(exchange: Exchange, verb: Verb): number | undefined;
  detailsOf(error: Json): Json;
  /** A JSON-RPC error as a binding without envelopes sends it. */
  write?(error: Json, version: Version): { status: number; body: string };
  /** The section of the specification that gives the error its form, or undefined if none does. */
  section(version: Version, exchange: Exchange): string | undefined;
  /** Whether the agent wrote it, and not a gateway or a router. `hasAnswered`: it has given a result before. */
  isFromAgent(message: Message, code: number | undefined, verb: Verb, hasAnswered: boolean): boolean;
  shapeProblem(error: Json, message: Message): [text: string, at: Json] | undefined;
  /** Says so in a sentence, if the error's code or status is not the one for its reason. */
  mappingProblem(reason: Reason, error: Json, exchange: Exchange): string | undefined;
  /** How serious it is for an A2A error to have no ErrorInfo. */
  errorInfoLevel: Level;
}
