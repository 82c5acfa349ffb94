import { Capture } from '../capture/capture';
import { Model } from '../model/model';
import { Payloads } from '../model/rows/payloads';
import type { Clock, Networks } from '../net/ports';
import { Recorder } from '../net/recorder';
import { auditApi, type AuditApi } from './auditing';
import { Changes } from './changes';
import { commandApi, type CommandApi } from './commands';
import { compareApi, type CompareApi } from './comparing';
import { connectionApi, type ConnectionApi } from './connections';
import type { EngineContext } from './context';
import { detailApi, type DetailApi } from './detail';
import { exportApi, type ExportApi } from './exporting';
import { findingApi, type FindingApi } from './findings';
import { loadingApi, type LoadingApi } from './loading';
import { newsApi, type NewsApi } from './news';
import { observationApi, type ObservationApi } from './observation';
import { atHandApi, type AtHandApi } from './operation-at-hand';
import { operationApi, type OperationApi } from './operations';
import { overviewApi, type OverviewApi } from './overviews/overviews';
import { PROTOCOLS } from './protocols';
import { rawApi, type RawApi } from './raw';
import { rowApi, type RowApi } from './rows';
import { signInApi, type SignInApi } from './signing-in';

export interface Ports {
  networks: Networks;
  clock: Clock;
}

/** The commands and queries that the page and automation share. Everything in and out is plain data. */
export interface Engine
  extends
    ConnectionApi,
    SignInApi,
    CommandApi,
    CompareApi,
    AtHandApi,
    RawApi,
    ObservationApi,
    LoadingApi,
    NewsApi,
    ExportApi,
    OperationApi,
    OverviewApi,
    RowApi,
    FindingApi,
    AuditApi,
    DetailApi {
  /** Resolves to the current version once that differs from `seen`. */
  nextChange(seen: number): Promise<number>;
}

export function createEngine(
  { networks, clock }: Ports,
  capture = new Capture(),
  changes = new Changes(),
): Engine {
  const model = new Model(PROTOCOLS);
  const recorder = new Recorder(capture, model, networks, clock);
  const context: EngineContext = {
    capture,
    model,
    recorder,
    changes,
    payloads: new Payloads(capture, model),
    live: new Map(),
    signIns: new Map(),
  };
  capture.subscribe((record, bytes) => {
    recorder.deliver(model.ingest(record, bytes));
    changes.announce();
  });
  const connections = connectionApi(context);
  return {
    ...connections,
    ...signInApi(context, connections),
    ...commandApi(context),
    ...compareApi(context),
    ...atHandApi(context),
    ...rawApi(context),
    ...observationApi(context),
    ...exportApi(context),
    ...loadingApi(context),
    ...newsApi(context),
    ...operationApi(context),
    ...overviewApi(context),
    ...rowApi(context),
    ...findingApi(context),
    ...auditApi(context),
    ...detailApi(context),
    nextChange: (seen) => changes.after(seen),
  };
}
