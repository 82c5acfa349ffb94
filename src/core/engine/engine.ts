import { Capture } from '../capture/capture';
import type { Hubs } from '../intercept/hubs';
import type { Stretches } from '../model/exchanges/stretches';
import { Model } from '../model/model';
import { Payloads } from '../model/rows/payloads';
import type { Clock, Networks } from '../net/ports';
import { Recorder } from '../net/transport/recorder';
import { type AppApi, appApi } from './apps';
import { Changes } from './changes';
import { compareApi, type CompareApi } from './compare';
import { connectionApi, type ConnectionApi } from './connections';
import { signInApi, type SignInApi } from './connections/sign-in';
import { tapApi, type TapApi } from './connections/tap';
import { conversationApi, type ConversationApi } from './conversations';
import type { EngineContext } from './context';
import { exportApi, type ExportApi } from './files/export';
import { loadingApi, type LoadingApi } from './files/load';
import { findingApi, type FindingApi } from './findings';
import { interceptApi, type InterceptApi } from './intercept';
import { commandApi, type CommandApi } from './operations/commands';
import { focusApi, type FocusApi } from './operations/focus';
import { operationApi, type OperationApi } from './operations';
import { rawApi, type RawApi } from './operations/raw';
import { overviewApi, type OverviewApi } from './overviews';
import { ProtocolLoader } from './protocols';
import { resultApi, type ResultApi } from './results';
import { reviewApi, type ReviewApi } from './review';
import type { FingerprintStore } from './review/fingerprint-store';
import { watchCatalogs } from './review/last-seen';
import { detailApi, type DetailApi } from './rows/detail';
import { rowApi, type RowApi } from './rows';
import { testApi, type TestApi } from './tests';
import { updateApi, type UpdateApi } from './updates';

export interface Ports {
  networks: Networks;
  clock: Clock;
  /** Without it, no description is compared with an earlier visit's. */
  fingerprints?: FingerprintStore | undefined;
  /** Has nothing until there is a companion, or a tap inside the page. */
  hubs?: () => Hubs | undefined;
  /** False for a job that asks for no findings. */
  isChecked?: boolean;
}

/** The commands and queries that the page and automation share. Everything in and out is plain data. */
export interface Engine
  extends
    AppApi,
    ConnectionApi,
    SignInApi,
    CommandApi,
    CompareApi,
    ConversationApi,
    FocusApi,
    RawApi,
    TapApi,
    InterceptApi,
    LoadingApi,
    UpdateApi,
    ExportApi,
    OperationApi,
    OverviewApi,
    ResultApi,
    ReviewApi,
    RowApi,
    TestApi,
    FindingApi,
    DetailApi {
  /** Resolves to the current version once that differs from `seen`. */
  nextChange(seen: number): Promise<number>;
}

export function createEngine(
  { networks, clock, fingerprints, hubs = () => undefined, isChecked = true }: Ports,
  capture = new Capture(),
  changes = new Changes(),
  stretches?: Stretches,
): Engine {
  const protocols = new ProtocolLoader();
  const model = new Model(protocols.modules, { isChecked, stretches });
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
    logins: new Map(),
    helpers: [],
    unfollowed: new Map(),
    startedByApps: new WeakSet(),
    hubs,
  };
  capture.subscribe(() => changes.announce());
  const connections = connectionApi(context);
  const lastSeen = watchCatalogs(context, fingerprints);
  return {
    ...connections,
    ...signInApi(context, (id) => connections.disconnect(id)),
    ...appApi(context),
    ...commandApi(context),
    ...compareApi(context),
    ...conversationApi(context),
    ...focusApi(context),
    ...rawApi(context),
    ...tapApi(context),
    ...interceptApi(context),
    ...exportApi(context),
    ...loadingApi(context),
    ...updateApi(context),
    ...operationApi(context),
    ...overviewApi(context),
    ...resultApi(context),
    ...reviewApi(context, lastSeen),
    ...rowApi(context),
    ...testApi(context),
    ...findingApi(context, lastSeen),
    ...detailApi(context),
    nextChange: (seen) => changes.after(seen),
  };
}
