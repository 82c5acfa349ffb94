import type { Auditable, AuditTarget } from '../../audit/target';
import { isMasked } from '../../capture/masking/stand-ins';
import type { Diagnosis, Identity } from '../../capture/records';
import { errorText, METHOD_NOT_FOUND } from '../../framing/json-rpc';
import { Json } from '../../json/json';
import type { CatalogItem } from '../../model/catalog';
import { statusLine } from '../../model/exchanges/exchange';
import type { Operation } from '../../model/operations/operation';
import { oneLine } from '../../model/phrases';
import { originOf } from '../../net/address';
import { AdvertisedAddress } from '../../net/client/advertised-address';
import type { OperationController, Prepared, Setting } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { addressedTask, type MessageDraft } from '../../net/client/message-draft';
import { diagnoseProbe } from '../../net/diagnosis/no-response';
import { diagnosisOf } from '../../net/diagnosis/responses';
import type { Probes } from '../../net/transport/probes';
import { channelOpened, isChannelOpen, type Outgoing, type Transfer } from '../../net/transport/transfer';
import type { Target } from '../bindings/binding';
import { requiredExtensions } from '../card/card';
import {
  explainInterfaces,
  pickInterface,
  predatesV03,
  usableInterfaces,
  type Agent,
  type UsableInterface,
} from '../card/interfaces';
import { schemesOf } from '../card/security-schemes';
import { hasReason } from '../errors';
import { followsTask, isStreaming, verbOf, versionOf } from '../methods';
import { operationTitle } from '../read/describe';
import { A2aController } from './controller';
import { fetchExtendedCard } from './extended-card';
import { refetchCard } from './fetch-card';
import { draftOf, sendParams, withNewMessageId, type Push } from './message-draft';
import { methodsOf } from './method-catalog';
import { readyBinding } from './ready-binding';
import { Session } from './session';
import { a2aSettings, extensionsIn } from './settings';
import { Webhook } from './webhook';

const targetOf = (live: LiveConnection, { cardUrl }: Agent, { url, ...chosen }: UsableInterface): Target => ({
  ...chosen,
  endpoint: new AdvertisedAddress(live, url, cardUrl, 'card', chosen.binding.protobuf !== undefined),
});

/** Talks to one agent through one of its card's interfaces. Each operation gets an `A2aController`. */
export class A2aDriver implements Auditable {
  readonly #session: Session;
  readonly #webhook: Webhook;
  readonly #controllers = new Map<Operation, A2aController>();
  #agent: Agent;
  #chosen: UsableInterface;
  /** The user picked the interface, so it stays for as long as the card offers it. */
  #isUsersChoice = false;

  constructor(live: LiveConnection, agent: Agent, chosen: UsableInterface) {
    this.#agent = agent;
    this.#chosen = chosen;
    this.#webhook = new Webhook(live);
    this.#session = new Session(live, targetOf(live, agent, chosen));
    this.#useCard(agent);
  }

  get identity(): Identity {
    const { version, binding, url } = this.#chosen;
    const name = oneLine(this.#agent.card.get('name').string || url.host);
    return { protocol: 'a2a', version, transport: binding.transport, name };
  }

  /** Opens the binding's channel, if it has one. Returns a diagnosis if that fails. */
  async openChannel(probes: Probes): Promise<Diagnosis | undefined> {
    const { client, live } = this.#session;
    const carrier = client.openChannel?.();
    if (!carrier) return undefined;
    const probe = await probes.run('A2A: open a WebSocket', carrier, channelOpened(carrier));
    return isChannelOpen(carrier) ? undefined : diagnoseProbe(probe, live, probes);
  }

  /** The card has already filled the catalog, so there is only the extended card left to fetch. */
  async start(): Promise<void> {
    this.#session.live.listen((message) => {
      this.#session.receive(message);
      this.#webhook.checkEndedTasks();
      if (message.call?.operation) this.#controllers.get(message.call.operation)?.sendQueued();
    });
    for (const { follower } of this.#controllers.values()) void follower.confirmWaiting();
    await fetchExtendedCard(this.#session, this.#agent);
  }

  onSignedIn(): Promise<void> {
    this.#session.credentialsChanged();
    return fetchExtendedCard(this.#session, this.#agent);
  }

  async reopen(probes: Probes): Promise<Diagnosis | undefined> {
    const { live } = this.#session;
    const agent = await refetchCard(this.#agent, live, probes);
    if ('title' in agent) return agent;
    const isOffered = usableInterfaces(agent).some(({ label }) => label === this.#chosen.label);
    const chosen = this.#isUsersChoice && isOffered ? this.#chosen : pickInterface(agent, live);
    if (!chosen) return diagnosisOf(probes.made.at(-1)!, explainInterfaces(agent.card, live.pins.transport));
    const obstacle = await readyBinding(live, chosen.binding);
    if (obstacle) return diagnosisOf(probes.made.at(-1)!, obstacle);
    this.#useCard(agent);
    this.#setInterface(chosen);
    return this.openChannel(probes);
  }

  request(method: string, params: string | undefined, draft?: MessageDraft): Operation {
    const { live } = this.#session;
    // Throws, before there is an operation, for what the binding cannot carry.
    this.prepare(method, params, false);
    const operation = live.beginOperation(method, operationTitle(method, Json.parse(params ?? '{}')));
    const controller = this.#addController(operation);
    if (draft?.wantsPush) this.#webhook.expect(operation);
    const transfer = controller.start(this.#session.prepare(method, params, true));
    if (draft) void this.#offerRetry(controller, transfer, draft);
    return operation;
  }

  restMethodOf({ method, url }: Prepared): string | undefined {
    const { binding, version, endpoint } = this.#session.target;
    if (originOf(url) !== originOf(endpoint.url)) return undefined;
    return (binding.routes?.match(method, url, version) ?? binding.protobuf?.methodAt(url))?.method;
  }

  startRaw(operation: Operation, request: Outgoing): void {
    this.#addController(operation).start({ ...request, hasManyAnswers: isStreaming(operation.method) });
  }

  async message(draft: MessageDraft, task?: Operation): Promise<Operation> {
    if (draft.wantsPush) await this.#webhook.open();
    if (!task) return this.request(...this.compose(draft), draft);
    this.#controllers.get(task)!.reply(draft, this.#pushFor(draft));
    if (draft.wantsPush) this.#webhook.expect(task);
    return task;
  }

  compose(draft: MessageDraft, task?: Operation): [method: string, params: string] {
    const session = this.#session;
    const push = this.#pushFor(draft);
    if (task) {
      const [verb, params] = this.#controllers.get(task)!.compose(draft, push);
      return [session.methodName(verb), params];
    }
    const { mode = session.canStream ? 'stream' : 'poll' } = draft;
    const contextId = draft.contextId === undefined ? this.#lastContext : (draft.contextId ?? undefined);
    const waits = mode === 'stream' ? undefined : mode === 'block';
    return [
      session.methodName(mode === 'stream' ? 'stream' : 'send'),
      sendParams(session.target, draft, { contextId, waits, push }),
    ];
  }

  #pushFor({ wantsPush }: MessageDraft): Push | undefined {
    const { url = '(the companion’s address)', token } = this.#webhook;
    return wantsPush ? { url, token } : undefined;
  }

  get #lastContext(): string | undefined {
    return this.#ownOperations.findLast(({ method, contextId }) => followsTask(method) && contextId)
      ?.contextId;
  }

  get #ownOperations(): Operation[] {
    const { recorder, connection } = this.#session.live;
    return [...recorder.model.operations.values()].filter(
      (operation) => operation.connection === connection.id,
    );
  }

  prepare(method: string, params: string | undefined, takesId: boolean): Prepared {
    const request = this.#session.prepare(method, params, takesId);
    return takesId ? { ...request, carrier: this.#session.client.openChannel?.() } : request;
  }

  paramsForResend(params: string): string {
    return withNewMessageId(params);
  }

  translate(method: string, params: string | undefined): [method: string, params: string | undefined] {
    const verb = verbOf(method);
    if (!verb || versionOf(method) === this.#chosen.version) return [method, params];
    const draft = draftOf(method, Json.parse(params ?? '{}'));
    return draft ? this.compose(draft) : [this.#session.methodName(verb), params];
  }

  controllerOf(operation: Operation): OperationController | undefined {
    return this.#controllers.get(operation);
  }

  resumeTask(operation: Operation): void {
    this.#addController(operation).follower.resume();
  }

  async auditTarget(task: string | undefined): Promise<AuditTarget> {
    const { a2aAuditTarget } = await import('./audit-target');
    const latest = this.#ownOperations.findLast(({ taskId }) => taskId !== undefined)?.taskId;
    const ownTask = isMasked(latest) ? undefined : latest;
    return a2aAuditTarget(this.#session, this.identity, this.#agent, task ?? ownTask);
  }

  methods(): CatalogItem[] {
    return methodsOf(this.#chosen, this.#webhook, predatesV03(this.#agent));
  }

  settings(): Setting[] {
    const switchTo = (chosen: UsableInterface): void => this.#useInterface(chosen);
    return a2aSettings(this.#session, this.#agent, this.#chosen, this.#webhook, switchTo);
  }

  #addController(operation: Operation): A2aController {
    const controller = new A2aController(this.#session, operation, (next) => void this.message(next));
    this.#controllers.set(operation, controller);
    return controller;
  }

  #useCard(agent: Agent): void {
    const session = this.#session;
    const { card } = agent;
    const wasRequired = session.card ? requiredExtensions(session.card) : [];
    const added = requiredExtensions(card).filter((uri) => !wasRequired.includes(uri));
    session.extensions = [...new Set([...session.extensions, ...added.flatMap(extensionsIn)])];
    this.#agent = agent;
    session.canStream = card.get('capabilities').get('streaming').value === true;
    session.card = card;
    if (session.live.credentials) session.live.credentials.schemes = schemesOf(card);
  }

  #setInterface(chosen: UsableInterface): void {
    const session = this.#session;
    // An endpoint keeps what the user has decided about its address.
    session.target =
      chosen.label === this.#chosen.label
        ? { ...session.target, version: chosen.version }
        : targetOf(session.live, this.#agent, chosen);
    this.#chosen = chosen;
  }

  #useInterface(chosen: UsableInterface): void {
    const session = this.#session;
    this.#isUsersChoice = true;
    this.#setInterface(chosen);
    session.live.note('interface changed', `Speaking A2A ${chosen.version} to ${chosen.label}.`);
    session.live.setStatus({ phase: 'connected', identity: this.identity });
  }

  /** If the agent refuses what its card declares, offers to retry in another way. Nothing is sent again unasked. */
  async #offerRetry(controller: A2aController, transfer: Transfer, draft: MessageDraft): Promise<void> {
    const session = this.#session;
    const declared = this.#chosen;
    const reply = (await transfer.reply)?.envelope;
    const { exchange } = transfer;
    if (!exchange) return;
    const error = reply?.type === 'error' ? reply.error : undefined;
    const method = exchange.call?.method ?? '';
    const evidence = `${method} got ${error ? oneLine(errorText(error)) : `HTTP ${statusLine(exchange)}`}`;
    const { cause } = exchange.request;
    const offer = (label: string, effect: string, change: () => MessageDraft): void => {
      const take = (): void => {
        controller.offer = undefined;
        this.request(...this.compose(change()), draft);
      };
      controller.offer = { label, effect: `${effect}, and sends the message again`, take };
    };
    if (error && isStreaming(method) && hasReason(error, 'UNSUPPORTED_OPERATION')) {
      // A message to a task that has ended gets the same error.
      if (addressedTask(draft)) return;
      offer('Retry without streaming', 'polls from now on', () => {
        session.canStream = false;
        return { ...draft, mode: 'poll' };
      });
      return session.live.note('the agent may not stream', `${evidence}.`, cause);
    }
    const isRefused =
      error &&
      (declared.binding.errors.codeOf(error) === METHOD_NOT_FOUND ||
        hasReason(error, 'VERSION_NOT_SUPPORTED'));
    if (!isRefused && !declared.binding.routes?.isMissing(exchange)) return;
    if (predatesV03(this.#agent) && declared.version === '0.3') {
      const text = `${evidence}. The agent may speak A2A 0.1, whose tasks/send you can write as a raw request.`;
      return session.live.note('the version may be too old', text, cause);
    }
    const version = declared.version === '1.0' ? '0.3' : '1.0';
    offer(`Retry in A2A ${version}`, `pins ${version}`, () => {
      this.#useInterface({ ...declared, version });
      return draft;
    });
    const text = `The card declares A2A ${declared.version}, but ${evidence}. The agent may speak only ${version}.`;
    session.live.note('the version may be wrong', text, cause);
  }
}
