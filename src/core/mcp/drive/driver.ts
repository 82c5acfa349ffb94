import type { Auditable, AuditTarget } from '../../audit/target';
import type { Diagnosis, Identity } from '../../capture/connection-records';
import { METHOD_NOT_FOUND } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import { membersOf, objectText, withMembers } from '../../json/text';
import { asObject } from '../../json/values';
import type { CatalogItem } from '../../model/catalog';
import type { Message } from '../../model/exchanges/exchange';
import type { Operation } from '../../model/operations/operation';
import { isUnfinished } from '../../model/operations/states';
import { oneLine } from '../../model/phrases';
import { hostOf } from '../../net/address';
import type {
  Completion,
  Detector,
  Loss,
  OperationController,
  Prepared,
  Setting,
} from '../../net/client/driver';
import { diagnoseProbe } from '../../net/diagnosis/no-response';
import { sleep } from '../../net/ports';
import type { Probes } from '../../net/transport/probes';
import type { Outgoing } from '../../net/transport/transfer';
import { runsToolsAsTasks } from '../lists';
import { withoutOwnMeta } from '../meta';
import { annotationFaults } from '../mirrored-headers';
import { subjectOf } from '../read/describe';
import { JUNE_2025 } from '../revisions';
import { open } from '../transports';
import { CatalogLoader } from './catalog-loader';
import { McpController } from './controller';
import { isOpened, type OpenResult, type ServerDescription } from './handshake';
import { Listener } from './listener';
import { methodsOf } from './methods';
import { Session } from './session';
import { watchSession } from './session-watch';
import { mcpSettings, sendLogLevel } from './settings';

const LIST_TIMEOUT_MS = 3000;
/** A shorter wait is not worth a row. */
const NOTED_WAIT_MS = 750;

/** Runs one MCP connection: it loads the catalog, listens, answers the server, and starts the user's calls. */
class McpDriver implements Auditable {
  onLost: ((loss: Loss) => void) | undefined;
  onRestartWanted: ((reason: string) => void) | undefined;
  readonly #session: Session;
  readonly #listener: Listener;
  readonly #controllers = new Map<Operation, McpController>();
  /** Tasks from before a reload, each with the id of the session that started it. */
  readonly #earlierTasks: [Operation, string][] = [];
  readonly #earlierSessions = new Map<string, Session>();
  #server: ServerDescription;
  #catalog: CatalogLoader | undefined;

  constructor(session: Session, server: ServerDescription) {
    this.#session = session;
    this.#server = server;
    this.#listener = new Listener(session, () => this.#catalog?.catchUp());
  }

  get identity(): Identity {
    const { live, transport, revision } = this.#session;
    const name = oneLine(this.#server.serverInfo.get('name').string || hostOf(live.address));
    return { protocol: 'mcp', version: revision!, transport: transport.name, name };
  }

  async start(): Promise<void> {
    const session = this.#session;
    const { capabilities, warning } = this.#server;
    const catalog = (this.#catalog = new CatalogLoader(session, capabilities, warning));
    session.listToolsAgain = () => catalog.listToolsAgain();
    watchSession(session, (loss) => {
      this.onLost?.(loss);
      // `reopen` would do this too, but waits for the user, and until then no action could be sent.
      if (loss.needsUser) this.#abandonWork();
    });
    session.live.listen((message) => this.#receive(message));
    if (warning) session.live.setStatus({ phase: 'connected', diagnosis: warning });
    sendLogLevel(session);
    for (const controller of this.#controllers.values()) controller.resume();
    const listing = catalog.fetchAll();
    // Listening starts after the lists, since a server that handles one request at a time would never get to them.
    await this.#awaitBriefly(listing);
    if (catalog === this.#catalog && session.live.connection.phase === 'connected') {
      this.#listener.start(capabilities);
    }
    await listing;
  }

  async reopen(probes: Probes): Promise<Diagnosis | undefined> {
    const session = this.#session;
    const wasStateless = session.isStateless;
    this.#catalog?.stop();
    this.#listener.stop('connecting again');
    session.onEnded = undefined;
    // Only a stateless conversation has tasks and rounds that outlive it.
    if (!wasStateless) {
      this.#abandonWork();
      session.live.closeTransfers('its session is gone');
    }
    let result: OpenResult;
    try {
      result = await open(session, probes);
    } finally {
      if (!isOpened(result)) session.abortOpening(wasStateless);
    }
    // The last probe may be a fallback to a transport that this server never spoke, which explains nothing.
    const decisive = probes.made.findLast(({ exchange }) => exchange.call) ?? probes.made.at(-1)!;
    if (!isOpened(result)) return result ?? diagnoseProbe(decisive, session.live, probes);
    if (wasStateless && !session.isStateless) this.#abandonWork();
    this.#server = result;
    return undefined;
  }

  request(method: string, params: string | undefined, isForced = false): Operation {
    const subject = params && subjectOf(Json.parse(params));
    const operation = this.#session.live.beginOperation(method, subject || method);
    const controller = this.#controllerOf(operation);
    const start = (): void => {
      const fault = method === 'tools/call' && !isForced && this.#whyDropped(subject);
      if (fault) controller.withhold(fault, () => this.request(method, params, true));
      else controller.start(this.#asTaskIfRequired(method, params));
    };
    const listing = method === 'tools/call' && this.#catalog?.whenListed(subject);
    if (listing) void this.#awaitDefinition(listing, operation).then(start);
    else start();
    this.#listener.watchForStall();
    return operation;
  }

  startRaw(operation: Operation, request: Outgoing, params: string | undefined): void {
    const own = params?.startsWith('{') ? withoutOwnMeta(params) : undefined;
    // It bypasses the session, so that its failure is not taken for a lost session.
    this.#controllerOf(operation).start(own, this.#session.live.send(request));
  }

  prepare(method: string, params: string | undefined, takesId: boolean): Prepared {
    const fullParams = this.#asTaskIfRequired(method, params);
    return this.#session.prepare(method, fullParams, { takesId, wantsProgress: true });
  }

  paramsForResend(params: string): string {
    return withoutOwnMeta(params);
  }

  controllerOf(operation: Operation): OperationController | undefined {
    return this.#controllers.get(operation);
  }

  resumeTask(operation: Operation, params: string | undefined, sessionId: string | undefined): void {
    let session = this.#session;
    // A task of 2025 belongs to the session that started it.
    if (sessionId !== undefined && session.transport.name === 'streamable-http' && !session.isModern) {
      session = this.#earlierSessions.get(sessionId) ?? Session.continuing(session.live);
      this.#earlierSessions.set(sessionId, session);
      session.useLegacy(this.#session.revision, sessionId);
      this.#earlierTasks.push([operation, sessionId]);
    }
    this.#controllers.set(operation, new McpController(session, operation));
    this.#controllerOf(operation).start(params, { taskId: operation.taskId! });
  }

  get sessionId(): string | undefined {
    return this.#earlierTasks.findLast(([{ state }]) => isUnfinished(state))?.[1] ?? this.#session.sessionId;
  }

  async auditTarget(): Promise<AuditTarget | undefined> {
    const { mcpAuditTarget } = await import('../audit/target');
    return mcpAuditTarget(this.#session, this.identity, this.#server.capabilities);
  }

  methods(): CatalogItem[] {
    return methodsOf(this.#session.isModern, this.#server.capabilities.get('tasks').exists);
  }

  settings(): Setting[] {
    return mcpSettings(this.#session, this.#listener, () =>
      this.onRestartWanted?.('you changed the capabilities'),
    );
  }

  async complete({ ref, name, value, context }: Completion): Promise<string[]> {
    const others = membersOf(context).filter(([, text]) => text.startsWith('"'));
    const params = withMembers('{}', {
      ref,
      argument: JSON.stringify({ name, value }),
      context: this.#session.revision! >= JUNE_2025 ? `{"arguments":${objectText(others)}}` : undefined,
    });
    const envelope = (await this.#session.probe('completion/complete', params))?.reply?.envelope;
    return envelope?.type === 'result' ? envelope.result.get('completion').get('values').strings : [];
  }

  async onSignedIn(): Promise<void> {
    await this.#catalog?.fetchAll();
    this.#listener.start(this.#server.capabilities);
  }

  endSession(): Promise<void> {
    return this.#session.end();
  }

  /** A list may hang or never end, and everything else can do without it. */
  #awaitBriefly(listing: Promise<void>): Promise<void> {
    return Promise.race([listing, sleep(this.#session.live.clock, LIST_TIMEOUT_MS)]);
  }

  /** Waits for as long as it takes if the tool's definition may ask for headers or for a task. */
  async #awaitDefinition(listing: Promise<void>, operation: Operation): Promise<void> {
    const { live, isStateless } = this.#session;
    if (!isStateless && !runsToolsAsTasks(this.#server.capabilities)) return this.#awaitBriefly(listing);
    const need = isStateless ? 'which arguments go in headers too' : 'whether it runs as a task';
    const cancelNote = live.clock.after(NOTED_WAIT_MS, () => {
      const text = `The call goes out once the tool is listed, since its definition says ${need}.`;
      if (operation.state === 'submitted')
        live.note('waiting for tools/list', text, { operation: operation.id });
    });
    await listing;
    cancelNote();
  }

  /** Says why the specification has a client drop this tool, if it does. */
  #whyDropped(name: string | undefined): string | undefined {
    const schema = this.#session.isStateless && this.#session.tool(name)?.call?.schema;
    const [fault] = schema ? annotationFaults(Json.parse(JSON.stringify(schema))) : [];
    return fault && `${fault.sentence} Clients on HTTP must drop such a tool, so it was not called.`;
  }

  /** Gives up the unfinished operations of a conversation that is over. */
  #abandonWork(): void {
    for (const controller of this.#controllers.values()) controller.abandon();
    this.#controllers.clear();
    const { live } = this.#session;
    const text = 'Its session is gone, and the work may or may not have been done.';
    for (const { id, connection, state } of live.recorder.model.operations.values()) {
      if (connection === live.connection.id && isUnfinished(state))
        live.note('not sent again', text, { operation: id }, 'operation-lost');
    }
  }

  /** In 2025-11-25 the caller decides whether a call is a task, and some tools run no other way. */
  #asTaskIfRequired(method: string, params: string | undefined): string | undefined {
    if (method !== 'tools/call' || params === undefined || this.#session.isModern) return params;
    const json = Json.parse(params);
    const { execution } = asObject(this.#session.tool(json.get('name').string)?.definition);
    const isRequired =
      asObject(execution).taskSupport === 'required' && runsToolsAsTasks(this.#server.capabilities);
    return isRequired && !json.get('task').exists ? withMembers(params, { task: '{}' }) : params;
  }

  #receive({ envelope, call }: Message): void {
    const session = this.#session;
    if (envelope.type === 'notification') this.#catalog?.readNotification(envelope.method);
    if (envelope.type === 'result' && call) this.#catalog?.readResult(call);
    if (envelope.type !== 'request') return call && this.#listener.clearStallNotice();
    const { id, method } = envelope;
    const operation = call?.operation;
    const cause = { operation: operation?.id };
    // A question waits for the user, who needs a controller to answer it.
    if (operation?.questions.some((question) => question.id === id.text)) this.#controllerOf(operation);
    else if (method === 'ping') session.respond(id.text, 'result', '{}', cause);
    else if (method === 'roots/list') session.respond(id.text, 'result', session.rootsResult, cause);
    else {
      const error = { code: METHOD_NOT_FOUND, message: `Wirelens cannot answer ${oneLine(method)} now` };
      session.respond(id.text, 'error', JSON.stringify(error), cause);
    }
  }

  #controllerOf(operation: Operation): McpController {
    const controller = this.#controllers.get(operation) ?? new McpController(this.#session, operation);
    this.#controllers.set(operation, controller);
    return controller;
  }
}

export const detectMcp: Detector = async (live, probes) => {
  const session = new Session(live);
  const result = await open(session, probes);
  if (isOpened(result)) return new McpDriver(session, result);
  session.transport.carrier?.close('the handshake failed');
  return result;
};
