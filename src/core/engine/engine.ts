import { Capture } from '../capture/capture';
import { Model } from '../model/model';
import { Payloads } from '../model/rows/payloads';
import type { Clock, Networks } from '../net/ports/index';
import { Recorder } from '../net/transport/recorder';
import { Changes } from './changes';
import { compareApi } from './compare/index';
import { connectionApi } from './connections/index';
import { signInApi } from './connections/sign-in';
import { tapApi } from './connections/tap';
import type { EngineContext } from './context';
import { exportApi } from './files/export';
import { loadingApi } from './files/load';
import { findingApi } from './findings/index';
import { commandApi } from './operations/commands';
import { focusApi } from './operations/focus';
import { operationApi } from './operations/index';
import { rawApi } from './operations/raw';
import { overviewApi } from './overviews/index';
import { ProtocolLoader } from './protocols';
import { detailApi } from './rows/detail';
import { rowApi } from './rows/index';
import { updateApi } from './updates';

export interface Ports {
  networks: Networks;
  clock: Clock;
}

/** The commands and queries that the page and automation share. Everything in and out is plain data. */
export type Engine = ReturnType<typeof createEngine>;

export function createEngine({ networks, clock }: Ports, capture = new Capture(), changes = new Changes()) {
  const protocols = new ProtocolLoader();
  const model = new Model(protocols.modules);
  const recorder = new Recorder(capture, model, networks, clock);
  const context: EngineContext = {
    capture,
    model,
    recorder,
    protocols,
    changes,
    payloads: new Payloads(capture, model),
    active: new Map(),
    signIns: new Map(),
    unfollowed: new Map(),
  };
  capture.subscribe(() => changes.announce());
  const connections = connectionApi(context);
  return {
    ...connections,
    ...signInApi(context, (id) => connections.disconnect(id)),
    ...commandApi(context),
    ...compareApi(context),
    ...focusApi(context),
    ...rawApi(context),
    ...tapApi(context),
    ...exportApi(context),
    ...loadingApi(context),
    ...updateApi(context),
    ...operationApi(context),
    ...overviewApi(context),
    ...rowApi(context),
    ...findingApi(context),
    ...detailApi(context),
    /** Resolves to the current version once that differs from `seen`. */
    nextChange: (seen: number): Promise<number> => changes.after(seen),
  };
}
