import type { SignIn } from '../auth/sign-in';
import type { Capture } from '../capture/capture';
import type { RequestRecord } from '../capture/records';
import type { Hubs } from '../intercept/hubs';
import { encodeUtf8 } from '../framing/bytes';
import type { Connection } from '../model/connection';
import type { Exchange } from '../model/exchanges/exchange';
import { grpcFor } from '../model/exchanges/grpc';
import type { Model } from '../model/model';
import type { Operation } from '../model/operations/operation';
import { isUnfinished } from '../model/operations/states';
import { exchangeBehind } from '../model/rows/pairs';
import type { Payloads } from '../model/rows/payloads';
import type { Driver, OperationController } from '../net/client/driver';
import type { LiveConnection } from '../net/client/live-connection';
import type { Recovery } from '../net/client/recovery';
import type { TrafficRecorder } from '../net/client/traffic-recorder';
import { STAND_IN_NOTICE } from '../net/credentials/guard';
import type { HeadersHelper } from '../net/credentials/helper';
import type { Recorder } from '../net/transport/recorder';
import { UsageError } from '../net/usage-error';
import type { Changes } from './changes';
import type { ProtocolLoader } from './protocols';

/** A connection that is open now. It gets a driver once its protocol is detected, or has a `tap` instead. */
export interface ActiveConnection {
  live: LiveConnection;
  driver?: Driver;
  recovery?: Recovery;
  tap?: TrafficRecorder;
  /** The id by which a hub knows the tap. */
  tapId?: string | undefined;
  /** Present while the last call is to run after each restart. `allowed` names a destructive call that may. */
  runAgain?: { allowed: string | undefined } | undefined;
  catalogLoading?: Promise<void> | undefined;
}

/** What the engine's commands and queries share. */
export interface EngineContext {
  capture: Capture;
  model: Model;
  payloads: Payloads;
  recorder: Recorder;
  protocols: ProtocolLoader;
  changes: Changes;
  active: Map<string, ActiveConnection>;
  signIns: Map<string, SignIn>;
  /** Each gives a stored grant to the new sign-in of that id. */
  logins: Map<string, (signIn: SignIn) => void>;
  helpers: (HeadersHelper & { address: string })[];
  /** The controllers of operations that no driver follows. */
  unfollowed: Map<Operation, OperationController>;
  /** The capture is no longer open, and no tap may add to it. */
  isHungUp?: boolean;
  hubs: () => Hubs | undefined;
  /** These are not the user's own calls, and so are never run again. */
  startedByApps: WeakSet<Operation>;
}

export function loadCatalog(
  { changes }: EngineContext,
  entry: ActiveConnection,
  loading: Promise<void> | undefined,
): void {
  const awaited = loading?.finally(() => {
    if (entry.catalogLoading === awaited) entry.catalogLoading = undefined;
    changes.announce();
  });
  entry.catalogLoading = awaited;
}

/** Throws if the input holds a stand-in for a masked value. That adds a notice but no row, so it is announced here. */
export function guardInput(
  { changes }: EngineContext,
  live: LiveConnection,
  ...texts: (string | undefined)[]
): void {
  live.notices.delete(STAND_IN_NOTICE);
  try {
    live.guard.check(...texts);
  } catch (refusal) {
    changes.announce();
    throw refusal;
  }
}

export function controllerOf(
  { active, unfollowed, hubs }: EngineContext,
  operation: Operation,
): OperationController | undefined {
  const entry = active.get(operation.connection);
  if (!entry) return undefined;
  const { driver, tap, tapId } = entry;
  const keeper = tapId === undefined ? undefined : hubs();
  const cancel = keeper?.cancel.bind(keeper, tapId!);
  return unfollowed.get(operation) ?? driver?.controllerOf(operation) ?? tap?.controllerOf(operation, cancel);
}

/** Unfinished, and on an open connection. In a stored capture, an unfinished operation has merely stopped being recorded. */
export const isRunning = ({ active }: EngineContext, { state, connection }: Operation): boolean =>
  isUnfinished(state) && active.has(connection);

export function connectionOf({ model }: EngineContext, id: string): Connection {
  const connection = model.connections.get(id);
  if (!connection) throw new UsageError(`There is no connection “${id}”.`);
  return connection;
}

/** The exchange whose request a row shows or answers. */
export function exchangeOf({ model }: EngineContext, row: number): Exchange {
  const exchange = exchangeBehind(model, row);
  if (!exchange || exchange.request.channel) throw new UsageError('This row is not a request.');
  return exchange;
}

/** A gRPC message is given as ProtoJSON, in which it is edited. */
export async function requestAsSent(
  { capture }: EngineContext,
  { request }: Exchange,
): Promise<RequestRecord & { body: Uint8Array }> {
  const body = capture.body(request.exchange, 'client');
  const bytes = await body.read(0, body.size);
  const frame = grpcFor(request)?.messageFrame({ ...request, from: 'client' }, bytes);
  return { ...request, body: frame && !frame.problem ? encodeUtf8(frame.text!) : bytes };
}

type WithDriver = ActiveConnection & { driver: Driver };

export function requireDriver(context: EngineContext, connection: string): WithDriver {
  const entry = context.active.get(connection);
  if (entry?.driver) return entry as WithDriver;
  const known = connectionOf(context, connection);
  throw new UsageError(
    entry?.tap
      ? `${known.name} is a tap: only its own client can send requests.`
      : `${known.name} is not connected.${entry || known.phase === 'closed' ? '' : ' Reconnect first.'}`,
  );
}

/**
 * Like `requireDriver`, but it waits for a restart, and a lost connection is tried once more, since the user may just
 * have started the server.
 */
export async function readyToSend(context: EngineContext, id: string): Promise<WithDriver> {
  const { live, recovery } = context.active.get(id) ?? {};
  if (live && recovery && live.connection.phase !== 'connected') {
    await recovery.ensureConnected('there is a request to send');
    const { name, phase, diagnosis } = connectionOf(context, id);
    if (phase !== 'connected')
      throw new UsageError(`${name} is not connected.${diagnosis ? ` ${diagnosis.title}.` : ''}`);
  }
  return requireDriver(context, id);
}
