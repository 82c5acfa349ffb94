import { mergeHeaders } from '../../capture/headers';
import { holdsStandIn } from '../../capture/masking/stand-ins';
import type { Diagnosis, Header, Pins } from '../../capture/records';
import type { Catalog, CatalogItem } from '../../model/catalog';
import type { Connection } from '../../model/connection';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import { originOf, parseAddress } from '../../net/address';
import type { Setting } from '../../net/client/driver';
import { LiveConnection } from '../../net/client/live-connection';
import { Recovery } from '../../net/client/recovery';
import { watchStalls } from '../../net/client/watchdogs';
import { UsageError } from '../../net/usage-error';
import { connectionOf, loadCatalog, type EngineContext, type ActiveConnection } from '../context';
import { detect, STOPPED } from './detect';
import { openConnection } from './open';
import {
  closeStaleExchanges,
  resumeTasks,
  missingSecretsOf,
  type ConnectionSecrets,
  type MissingSecrets,
} from './resume';
import { attachSignIn } from './sign-in';
import { connectionView, placeOf, type ConnectionView } from './view';

interface Failure {
  diagnosis: Diagnosis;
  wasStopped: boolean;
  /** The id of the sign-in to offer, if the server asked for credentials. */
  signIn?: string | undefined;
}

export type ConnectResult = { connection: ConnectionView } | Failure;

export type SettingView = Omit<Setting, 'set'>;

export interface ConnectionApi {
  connect(address: string, headers?: Header[], pins?: Pins): Promise<ConnectResult>;
  /** Reconnects a stored connection, and follows its unfinished tasks again. */
  resume(connection: string, given: ConnectionSecrets, pins?: Pins): Promise<ConnectResult>;
  missingSecrets(connection: string): MissingSecrets;
  /** Keyed by connection id. It has only the connections whose credentials the user chose to keep. */
  credentialsToKeep(): Record<string, ConnectionSecrets>;
  /** Closes every connection without telling its server, so that each can be resumed. */
  hangUp(): void;
  /** Reconnects a lost connection, or restarts its process. Resolves to whether that worked. */
  reconnect(connection: string): Promise<boolean>;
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
  methods(connection: string): CatalogItem[];
}

export function connectionApi(context: EngineContext): ConnectionApi {
  const { model, recorder, changes, active } = context;
  const view = (connection: Connection): ConnectionView =>
    connectionView(connection, active.get(connection.id));

  const find = (id: string): Connection => connectionOf(context, id);

  const unfinished = (): Operation[] =>
    [...model.operations.values()].filter(({ state }) => isUnfinished(state));

  const settingsOf = (id: string): Setting[] => active.get(id)?.driver?.settings() ?? [];

  const start = (entry: ActiveConnection): void => loadCatalog(context, entry, entry.driver?.start());

  async function open(live: LiveConnection | Diagnosis, resumed?: ConnectionSecrets): Promise<ConnectResult> {
    if (!(live instanceof LiveConnection)) return { diagnosis: live, wasStopped: false };
    const entry: ActiveConnection = { live };
    active.set(live.connection.id, entry);
    const signIn = attachSignIn(context, live);
    if (resumed) closeStaleExchanges(live);

    const found = await detect(live, context.protocols);
    if (live.isClosed) return { diagnosis: STOPPED, wasStopped: true };
    if (!('identity' in found)) {
      active.delete(live.connection.id);
      live.setStatus({ phase: resumed ? 'lost' : 'failed', diagnosis: found });
      live.close();
      const evidence = found.row === undefined ? undefined : model.rows.classOf(found.row).exchange;
      if (evidence) signIn?.noteRefusal(live, evidence);
      return { diagnosis: found, wasStopped: false, signIn: signIn?.refusal && signIn.id };
    }
    // Detection's own probes may have been refused.
    if (signIn) signIn.refusal = undefined;
    live.setStatus({ phase: 'connected', identity: found.identity });
    entry.driver = found;
    entry.recovery = new Recovery(live, found, () => start(entry));
    watchStalls(live);
    start(entry);
    if (resumed) resumeTasks(live, found, resumed.sessionId);
    return { connection: view(live.connection) };
  }

  return {
    connect: (address, headers = [], pins = {}) => open(openConnection(recorder, address, headers, pins)),

    async resume(id, given, newPins) {
      const { record } = find(id);
      if (view(find(id)).phase !== 'recorded' || record.isObserved)
        throw new UsageError('Only a recorded connection of your own can be reconnected.');
      // New pins mean that the user connects from the address bar, whose headers then replace the stored ones.
      const unmasked = (newPins ? [] : (record.headers ?? [])).filter(([, value]) => !holdsStandIn(value));
      const { address = record.address, headers = [] } = given;
      if (holdsStandIn(address))
        throw new UsageError('The address had a secret in it. Put that back in place of MASKED.');
      const origin = originOf(record.address);
      if (originOf(parseAddress(address).href) !== origin && !holdsStandIn(origin))
        throw new UsageError(
          `This connection’s headers and tasks belong to ${origin}. Connect to another server from the address bar.`,
        );
      const pins = newPins ?? record.pins ?? {};
      return open(openConnection(recorder, address, mergeHeaders(unmasked, headers), pins, id), given);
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
      for (const { live } of active.values()) live.close();
      active.clear();
      for (const signIn of context.signIns.values()) signIn.forget();
      context.signIns.clear();
    },

    reconnect: async (connection) => (await active.get(connection)?.recovery?.reconnect()) ?? false,

    async disconnect(connection) {
      const { live, driver } = active.get(find(connection).id) ?? {};
      if (view(find(connection)).phase === 'recorded')
        recorder.record({ type: 'status', connection, phase: 'closed' });
      if (!live || !active.delete(connection)) return;
      const wasUp = live.connection.phase === 'connected';
      live.note('disconnected', live.connection.name);
      live.setStatus({ phase: 'closed' });
      await live.end(() => wasUp && driver?.endSession?.());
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

    async wholeCatalog(connection) {
      await active.get(connection)?.catalogLoading;
      return find(connection).catalog;
    },
  };
}
