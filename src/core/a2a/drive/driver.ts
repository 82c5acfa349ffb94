import type { Auditable, AuditTarget } from '../../audit/target';
import { isMasked } from '../../capture/masking/stand-ins';
import type { Diagnosis, Identity } from '../../capture/records';
import { Json } from '../../json/json';
import type { CatalogItem } from '../../model/catalog';
import { partsText } from '../../model/operations/content';
import type { Operation } from '../../model/operations/operation';
import { oneLine } from '../../model/phrases';
import { asHttp, originOf } from '../../net/address';
import type { OperationController, Prepared, Setting } from '../../net/client/driver';
import type { LiveConnection } from '../../net/client/live-connection';
import { addressedTask, type MessageDraft } from '../../net/client/message-draft';
import { diagnoseProbe } from '../../net/diagnosis/no-response';
import type { Probes } from '../../net/transport/probes';
import { channelOpened, isChannelOpen, type Outgoing, type Transfer } from '../../net/transport/transfer';
import { restCallOf } from '../bindings/http-json';
import { isCard, requiredExtensions } from '../card/card';
import { linkTo, type Agent, type SpokenInterface } from '../card/interfaces';
import { schemesOf } from '../card/security-schemes';
import { partsOf } from '../content';
import { fetchExtendedCard } from '../extended-card';
import { followsTask, isStreaming, otherVersion, VERBS } from '../methods';
import { a2aAuditTarget } from './audit-target';
import { driftIn } from './card-mismatch';
import { A2aController } from './controller';
import { fetchCard } from './fetch-card';
import { methodsOf } from './method-catalog';
import { Session } from './session';
import { a2aSettings, extensionsIn } from './settings';
import { Webhook } from './webhook';
import { sendParams, withNewMessageId } from './write-message';

export class A2aDriver implements Auditable {
  readonly #session: Session;
  readonly #webhook: Webhook;
  readonly #controllers = new Map<Operation, A2aController>();
  readonly #verdicts: string[] = [];
  #agent: Agent;
  #chosen: SpokenInterface;

  constructor(live: LiveConnection, agent: Agent, chosen: SpokenInterface) {
    this.#agent = agent;
    this.#chosen = chosen;
    this.#webhook = new Webhook(live);
    this.#session = new Session(live, linkTo(live, agent, chosen));
    this.#session.extensions = requiredExtensions(agent.card).flatMap(extensionsIn);
    this.#adopt(agent.card);
  }

  get identity(): Identity {
    const { version, transport, url } = this.#chosen;
    return {
      protocol: 'a2a',
      version,
      transport,
      name: oneLine(this.#agent.card.get('name').string || url.host),
    };
  }

  /** Where the interface is a socket, says why it cannot be opened, if it cannot. */
  async openSocket(probes: Probes): Promise<Diagnosis | undefined> {
    const { link, socket, socketPlace, live } = this.#session;
    if (link.transport !== 'websocket') return undefined;
    const carrier = socket.open(socketPlace);
    const probe = await probes.run('A2A: open a WebSocket', carrier, channelOpened(carrier));
    return isChannelOpen(carrier) ? undefined : diagnoseProbe(probe, live, probes);
  }

  /** The card was the catalog, unless there is more for those who have signed in. */
  async start(): Promise<void> {
    this.#session.live.listen((message) => {
      this.#session.socket.receive(message);
      this.#webhook.review();
      if (message.call?.operation) this.#controllers.get(message.call.operation)?.review();
    });
    await fetchExtendedCard(this.#session);
  }

  signedIn(): Promise<void> {
    this.#session.socket.startOver();
    return fetchExtendedCard(this.#session);
  }

  async reopen(probes: Probes): Promise<Diagnosis | undefined> {
    const { live } = this.#session;
    const probe = await fetchCard(asHttp(this.#agent.cardUrl).href, live, probes);
    // An agent that was started again may have other capabilities, and another signature.
    if (probe.exchange.document && isCard(probe.exchange.document)) this.#adopt(probe.exchange.document);
    return probe.exchange.response ? undefined : diagnoseProbe(probe, live, probes);
  }

  request(method: string, params: string | undefined, draft?: MessageDraft): Operation {
    const { live } = this.#session;
    // Throws, before there is an operation, for what the binding cannot carry.
    this.prepare(method, params, false);
    const title = oneLine(partsText(partsOf(Json.parse(params ?? '{}').get('message'))));
    const operation = live.beginOperation(method, title || method);
    const controller = this.#addController(operation);
    if (draft?.wantsPush) this.#webhook.expect(operation);
    const transfer = controller.start(this.#session.prepare(method, params, true));
    if (draft) void this.#checkCard(controller, transfer, draft);
    return operation;
  }

  restMethodOf({ method, url }: Prepared): string | undefined {
    const { transport, version, endpoint } = this.#session.link;
    const call = transport === 'http+json' ? restCallOf(method, url, version === '1.0') : undefined;
    return call && originOf(url) === originOf(endpoint.url) ? VERBS[call.verb][call.version] : undefined;
  }

  startRaw(operation: Operation, request: Outgoing): void {
    this.#addController(operation).start({ ...request, hasManyAnswers: isStreaming(operation.method) });
  }

  async message(draft: MessageDraft): Promise<Operation> {
    if (draft.wantsPush) await this.#webhook.open();
    return this.request(...this.compose(draft), draft);
  }

  compose(draft: MessageDraft): [method: string, params: string] {
    const session = this.#session;
    const { mode = session.canStream ? 'stream' : 'poll', wantsPush } = draft;
    const contextId = draft.contextId === undefined ? this.contextId : (draft.contextId ?? undefined);
    const push = wantsPush
      ? { url: this.#webhook.url ?? '(the companion’s address)', token: this.#webhook.token }
      : undefined;
    const waits = mode === 'stream' ? undefined : mode === 'block';
    return [
      session.nameOf(mode === 'stream' ? 'stream' : 'send'),
      sendParams(session.link, draft, { contextId, waits, push }),
    ];
  }

  get contextId(): string | undefined {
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
    const { socket, socketPlace } = this.#session;
    const request = this.#session.prepare(method, params, takesId);
    return request.method === 'SEND' && takesId ? { ...request, carrier: socket.open(socketPlace) } : request;
  }

  freshen(params: string): string {
    return withNewMessageId(params);
  }

  controllerOf(operation: Operation): OperationController | undefined {
    return this.#controllers.get(operation);
  }

  pickUp(operation: Operation): void {
    this.#addController(operation).pickUp();
  }

  auditTarget(task: string | undefined): AuditTarget {
    const latest = this.#ownOperations.findLast(({ taskId }) => taskId !== undefined)?.taskId;
    return a2aAuditTarget(
      this.#session,
      this.identity,
      this.#agent,
      task ?? (isMasked(latest) ? undefined : latest),
    );
  }

  methods(): CatalogItem[] {
    return methodsOf(this.#chosen, this.#webhook);
  }

  settings(): Setting[] {
    const knobs = {
      session: this.#session,
      agent: this.#agent,
      chosen: this.#chosen,
      webhook: this.#webhook,
      verdicts: this.#verdicts,
    };
    return a2aSettings({ ...knobs, use: (chosen) => this.#use(chosen) });
  }

  #addController(operation: Operation): A2aController {
    const controller = new A2aController(this.#session, operation, (next) => void this.message(next));
    this.#controllers.set(operation, controller);
    return controller;
  }

  #adopt(card: Json): void {
    const session = this.#session;
    this.#agent = { ...this.#agent, card };
    this.#verdicts.length = 0;
    session.canStream = card.get('capabilities').get('streaming').value === true;
    session.card = card;
    if (session.live.credentials) session.live.credentials.schemes = schemesOf(card);
  }

  #use(chosen: SpokenInterface): void {
    const session = this.#session;
    const isSamePlace = chosen.label === this.#chosen.label;
    session.link = isSamePlace
      ? { ...session.link, version: chosen.version }
      : linkTo(session.live, this.#agent, chosen);
    this.#chosen = chosen;
    session.live.note('interface changed', `Speaking A2A ${chosen.version} to ${chosen.label}.`);
    session.live.setStatus({ phase: 'connected', identity: this.identity });
  }

  /** Offers a way round where the agent refuses what its card declares. Nothing is sent again unasked. */
  async #checkCard(controller: A2aController, transfer: Transfer, draft: MessageDraft): Promise<void> {
    const session = this.#session;
    const declared = this.#chosen;
    const reply = await transfer.reply;
    const drift = transfer.exchange && driftIn(transfer.exchange, reply);
    if (!drift) return;
    const { cause } = transfer.exchange.request;
    const offer = (label: string, effect: string, change: () => MessageDraft): void => {
      const take = (): void => {
        controller.offer = undefined;
        this.request(...this.compose(change()), draft);
      };
      controller.offer = { label, effect: `${effect}, and sends the message again`, take };
    };
    if (drift.of === 'streaming') {
      // A message to a task that has ended gets the same error.
      if (addressedTask(draft)) return;
      offer('Retry without streaming', 'polls from now on', () => {
        session.canStream = false;
        return { ...draft, mode: 'poll' };
      });
      return session.live.note('the agent may not stream', `Observed: ${drift.refusal}.`, cause);
    }
    const version = otherVersion(declared.version);
    offer(`Retry in A2A ${version}`, `pins ${version}`, () => {
      this.#use({ ...declared, version });
      return draft;
    });
    const text = `Declared: A2A ${declared.version}. Observed: ${drift.refusal}, as from an agent that speaks ${version}.`;
    session.live.note('the version may be wrong', text, cause);
  }
}
