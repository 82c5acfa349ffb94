import type { SignIn } from '../auth/sign-in';
import type { Capture } from '../capture/capture';
import type { Connection } from '../model/connection';
import type { Model } from '../model/model';
import type { Operation } from '../model/operations/operation';
import type { Payloads } from '../model/rows/payloads';
import type { Driver, OperationController } from '../net/driver';
import { STAND_IN_NOTICE } from '../net/guard';
import type { LiveConnection } from '../net/live-connection';
import type { Recorder } from '../net/recorder';
import type { Recovery } from '../net/recovery';
import type { TrafficRecorder } from '../net/traffic-recorder';
import { UsageError } from '../net/usage-error';
import type { Changes } from './changes';

/** A connection that can still send. Its driver arrives with detection; a tapped one has a witness instead. */
export interface Live {
  line: LiveConnection;
  driver?: Driver;
  recovery?: Recovery;
  witness?: TrafficRecorder;
  rawPilots: Map<Operation, OperationController>;
  catalogLoading?: Promise<void> | undefined;
}

/** What the engine's commands and queries share. */
export interface EngineContext {
  capture: Capture;
  model: Model;
  payloads: Payloads;
  recorder: Recorder;
  changes: Changes;
  live: Map<string, Live>;
  signIns: Map<string, SignIn>;
}

export function loadCatalog(
  { changes }: EngineContext,
  entry: Live,
  loading: Promise<void> | undefined,
): void {
  const awaited = loading?.finally(() => {
    if (entry.catalogLoading === awaited) entry.catalogLoading = undefined;
    changes.announce();
  });
  entry.catalogLoading = awaited;
}

/** Refuses input that holds a stand-in. The guard's notice is about the latest input, and no row announces it. */
export function guardInput(
  { changes }: EngineContext,
  line: LiveConnection,
  ...texts: (string | undefined)[]
): void {
  line.notices.delete(STAND_IN_NOTICE);
  try {
    line.guard.check(...texts);
  } catch (refusal) {
    changes.announce();
    throw refusal;
  }
}

export function pilotOf({ live }: EngineContext, operation: Operation): OperationController | undefined {
  const { driver, witness, rawPilots } = live.get(operation.connection) ?? {};
  return rawPilots?.get(operation) ?? (driver ?? witness)?.pilot(operation);
}

export function connectionOf({ model }: EngineContext, id: string): Connection {
  const connection = model.connections.get(id);
  if (!connection) throw new UsageError(`There is no connection “${id}”.`);
  return connection;
}
