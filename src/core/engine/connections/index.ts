import { type GivenSecret, secretsOfHeader } from '../../capture/masking/known/given-secrets';
import { holdsStandIn } from '../../capture/masking/stand-ins';
import type { Header, Pins } from '../../capture/records';
import { slicesOf, type Catalog, type CatalogItem } from '../../model/catalog';
import type { Connection } from '../../model/connection';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import { placeOf } from '../../model/connection';
import { parseAddress } from '../../net/address';
import type { Setting } from '../../net/client/driver';
import { LiveConnection } from '../../net/client/live-connection';
import type { HeadersHelper } from '../../net/credentials/helper';
import { UsageError } from '../../net/usage-error';
import { connectionOf, type EngineContext } from '../context';
import { likelyProtocol } from './detect';
import { establish, resultOf, type ConnectResult } from './establish';
import { openConnection } from './open';
import { restartApi, type RestartApi } from './restart';
import { missingSecretsOf, type ConnectionSecrets, type MissingSecrets } from './resume';
import { runAgainApi, type RunAgainApi } from './run-again';
import { connectionView, type ConnectionView } from './view';

export type { ConnectResult } from './establish';

export type SettingView = Omit<Setting, 'set'>;

type TakeSlice = (slice: Catalog) => unknown;

export interface ConnectionApi extends RestartApi, RunAgainApi {
  /** Loads the protocol that a server at this address probably speaks, and sends nothing. */
  expectServer(address: string): Promise<void>;
  connect(address: string, headers?: Header[], pins?: Pins): Promise<ConnectResult>;
  /** Has these values masked wherever they turn up, however plain they look. */
  withhold(secrets: GivenSecret[]): void;
  /** A connection to this address with headers that the helper printed runs it again on a restart, and after a 401. */
  addHeadersHelper(address: string, printed: Header[], run: HeadersHelper['run']): void;
  missingSecrets(connection: string): MissingSecrets;
  /** Keyed by connection id. It has only the connections whose credentials the user chose to keep. */
  credentialsToKeep(): Record<string, ConnectionSecrets>;
  /** Closes every connection without telling its server, so that each can be resumed. */
  hangUp(): void;
  /** Resolves once its last requests have ended. */
  disconnect(connection: string): Promise<void>;
  /** Takes one of a notice's choices or, without one, dismisses the notice. */
  choose(connection: string, notice: string, choice?: string): void;
  settings(connection: string): SettingView[];
  set(connection: string, setting: string, value: string): Promise<void>;
  connections(): ConnectionView[];
  /** Includes connections whose stored address is masked, if it matches apart from its secrets. */
  connectionsAt(address: string): ConnectionView[];
  /** Whether it has unfinished operations. */
  isBusy(connection: string): boolean;
  /** How many unfinished operations would be cut off by closing every connection. */
  runningCount(): number;
  /** The part of the catalog that has loaded so far. */
  catalog(connection: string): Catalog;
  wholeCatalog(connection: string): Promise<Catalog>;
  /** Hands a catalog over a slice at a time, since the page is blocked while it receives one. Resolves to the last. */
  catalogInSlices(connection: string, take: TakeSlice): Promise<Catalog>;
  wholeCatalogInSlices(connection: string, take: TakeSlice): Promise<Catalog>;
  methods(connection: string): CatalogItem[];
}

async function handOver(catalog: Catalog, take: TakeSlice): Promise<Catalog> {
  const slices = slicesOf(catalog);
  for (const slice of slices.slice(0, -1)) await take(slice);
  return slices.at(-1)!;
}

export function connectionApi(context: EngineContext): ConnectionApi {
  const { model, recorder, changes, active } = context;
  const view = (connection: Connection): ConnectionView =>
    connectionView(connection, active.get(connection.id));

  const find = (id: string): Connection => connectionOf(context, id);

  async function wholeCatalog(connection: string): Promise<Catalog> {
    const entry = active.get(connection);
    // A restart cuts a listing short, and is followed by another.
    for (let work; (work = entry?.recovery?.attempt ?? entry?.catalogLoading);) await work;
    return find(connection).catalog;
  }

  const unfinished = (): Operation[] =>
    [...model.operations.values()].filter(({ state }) => isUnfinished(state));

  const settingsOf = (id: string): Setting[] => active.get(id)?.driver?.settings() ?? [];

  return {
    ...restartApi(context),
    ...runAgainApi(context),

    async expectServer(address) {
      await context.protocols.load(likelyProtocol(parseAddress(address)));
    },

    async connect(address, headers = [], pins = {}) {
      const live = openConnection(recorder, address, headers, pins);
      if (!(live instanceof LiveConnection)) return { diagnosis: live, wasStopped: false };
      return resultOf(context, live, await establish(context, live).connect());
    },

    withhold: (secrets) => void context.capture.withheld.push(...secrets),

    addHeadersHelper(address, printed, run) {
      async function runAndWithhold(): Promise<Header[]> {
        const headers = await run();
        context.capture.withheld.push(...headers.flatMap(secretsOfHeader));
        return headers;
      }
      context.helpers.push({ address: parseAddress(address).href, printed, run: runAndWithhold });
    },

    missingSecrets: (id) => missingSecretsOf(model, find(id)),

    credentialsToKeep: () =>
      Object.fromEntries(
        [...active].flatMap(([id, { live, driver }]) =>
          live.pins.keepsCredentials && driver
            ? [[id, { address: live.address.href, headers: live.userHeaders, sessionId: driver.sessionId }]]
            : [],
        ),
      ),

    hangUp() {
      context.isHungUp = true;
      for (const { live } of active.values()) live.close();
      active.clear();
      for (const signIn of context.signIns.values()) signIn.forget();
      context.signIns.clear();
    },

    async disconnect(connection) {
      const { live, driver } = active.get(find(connection).id) ?? {};
      if (view(find(connection)).phase === 'recorded')
        recorder.record({ type: 'status', connection, phase: 'closed' });
      if (!live || !active.delete(connection)) return;
      const wasUp = live.connection.phase === 'connected';
      live.note('disconnected', live.connection.name);
      live.setStatus({ phase: 'closed' });
      await live.end(() => void (wasUp && driver?.endSession?.()));
    },

    choose(connection, id, label) {
      const notices = active.get(connection)?.live.notices;
      const choice = notices?.get(id)?.choices.find((candidate) => candidate.label === label);
      notices?.delete(id);
      if (choice && 'take' in choice) choice.take();
      changes.announce();
    },

    settings: (connection) =>
      settingsOf(connection).map(({ label, hint, control, value }) => ({ label, hint, control, value })),

    async set(connection, label, value) {
      const setting = settingsOf(connection).find((candidate) => candidate.label === label);
      if (!setting) throw new UsageError(`This connection has no setting “${label}”.`);
      await setting.set(value);
      changes.announce();
    },

    connections: () => model.servers.map(view),
    connectionsAt: (wanted) =>
      model.servers
        .map(view)
        .filter(
          ({ address, place }) => address === wanted || (holdsStandIn(address) && place === placeOf(wanted)),
        ),
    isBusy: (id) => unfinished().some(({ connection }) => connection === id),
    runningCount: () => unfinished().filter(({ connection }) => active.get(connection)?.driver).length,
    catalog: (connection) => find(connection).catalog,
    methods: (connection) => active.get(connection)?.driver?.methods() ?? [],
    wholeCatalog,
    catalogInSlices: (connection, take) => handOver(find(connection).catalog, take),
    wholeCatalogInSlices: async (connection, take) => handOver(await wholeCatalog(connection), take),
  };
}
