import type { Identity, ProtocolId, RequestRecord } from '../../capture/records';
import type { Envelope } from '../../framing/json-rpc';
import type { Call, Message } from '../../model/exchanges/exchange';
import type { Operation } from '../../model/operations/operation';
import type { Protocol } from '../../model/protocol';
import type { Detector, OperationController } from './driver';
import type { LiveConnection } from './live-connection';
import type { Replay } from './replay';

/** Everything that Wirelens knows of one protocol: how to read it, how to speak it, and how to follow another client. */
export interface ProtocolModule extends Protocol {
  detect: Detector;
  replay: Replay;
  createTapObserver(live: LiveConnection): TapObserver;
}

export type ProtocolModules = Record<ProtocolId, ProtocolModule>;

/** Asks the tap that carries a call to cancel it. It rejects with a sentence for the user. */
export type CancelInTap = (call: Call) => Promise<void>;

/** Interprets one protocol's traffic between another client and its server. */
export interface TapObserver {
  /** Returns undefined if the request belongs to another protocol. */
  attribute(observed: ObservedRequest): Attribution | undefined;
  /** Returns the server's protocol, version and name if the message reveals them. */
  identify(message: Message): Identity | undefined;
  controllerOf?(operation: Operation, cancelInTap?: CancelInTap): OperationController | undefined;
}

export interface ObservedRequest {
  request: RequestRecord;
  body: string;
  envelope: Envelope | undefined;
}

/** The facts that a driver records with its own requests, and that must be inferred for an observed one. */
export interface Attribution extends Pick<RequestRecord, 'carrier' | 'restMethod'> {
  operation?: Operation | undefined;
}
