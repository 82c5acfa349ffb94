import type { CaptureRecord } from '../capture/records';
import { Backlog } from './checks/backlog';
import { Findings } from './checks/findings';
import { Pauses } from './checks/pauses';
import { Reporter } from './checks/reporter';
import { Connection } from './connection';
import { ConnectionReader } from './connection-reader';
import type { Message } from './exchanges/exchange';
import { Exchanges } from './exchanges/exchanges';
import type { Stretches } from './exchanges/stretches';
import { MAY_BE_LOG } from './exchanges/unreadable-answer';
import type * as tapping from './interventions';
import { ACTION_LABELS, settle, type Action } from './operations/action';
import { Operation } from './operations/operation';
import { TaskIndex } from './operations/task-index';
import { Ordinals } from './ordinals';
import type { Protocols } from './protocol';
import { RowIndex } from './rows/row-index';

type RecordOf<Type> = Extract<CaptureRecord, { type: Type }>;

/** Everything that follows from a capture's records. It reads no clock and sends nothing. */
export class Model {
  readonly rows = new RowIndex();
  readonly connections = new Map<string, Connection>();
  /** By the id of their connection. */
  readonly readers = new Map<string, ConnectionReader>();
  readonly operations = new Map<string, Operation>();
  readonly tasks = new TaskIndex<Operation>();
  readonly exchanges = new Exchanges();
  readonly backlog = new Backlog();
  /** For the screen, which does not wait for the backlog. */
  readonly findingsSoFar = new Findings();
  readonly reporter = new Reporter(this.findingsSoFar, this.backlog, (...finding) => {
    const { rows, interventions, protocols } = this;
    if (!interventions) return 'peer';
    return protocols.tapping!.blameOf({ rows, interventions, protocols }, ...finding);
  });
  readonly actionsByRow = new Map<number, Action>();
  readonly actions = new Map<string, Action>();
  /** For each record, the number of rows that came before it. */
  readonly rowsBefore: number[] = [];
  readonly #pauses = new Pauses();
  readonly #ordinals = new Ordinals();
  #operationCount = 0;
  #decoded: Message[] = [];
  #interventions: tapping.Interventions | undefined;

  /** A model whose findings nobody will ask for can go without checks. All else in it is the same. */
  constructor(
    readonly protocols: Protocols & { tapping?: typeof tapping },
    readonly options: { isChecked: boolean; stretches?: Stretches | undefined } = { isChecked: true },
  ) {}

  get findings(): Findings {
    this.backlog.catchUp();
    return this.findingsSoFar;
  }

  /** Absent until a tap or a file has loaded the code for them. */
  get interventions(): tapping.Interventions | undefined {
    const { tapping } = this.protocols;
    return (this.#interventions ??= tapping && new tapping.Interventions(this.rows));
  }

  /** The connections to servers, without those that an audit or a sign-in opened for itself. */
  get servers(): Connection[] {
    return [...this.connections.values()].filter(({ serves }) => serves === undefined);
  }

  /** The operations of every connection to the same server as this one, oldest first. */
  operationsAt({ place }: Connection): Operation[] {
    return [...this.operations.values()].filter(
      ({ connection }) => this.connections.get(connection)!.place === place,
    );
  }

  /** Returns the messages that the record completed, so that drivers act on them only once it is read whole. */
  ingest(record: CaptureRecord, bytes: Uint8Array): Message[] {
    this.#decoded = [];
    const firstRow = this.rows.length;
    this.rowsBefore.push(firstRow);
    const exchange = 'exchange' in record ? this.exchanges.get(record.exchange) : undefined;
    const connection = 'connection' in record ? record.connection : exchange?.request.connection;
    const reader = this.options.isChecked ? this.readers.get(connection ?? '') : undefined;
    // Who is to blame then depends on what the tap has done so far.
    if ('intervention' in record && record.intervention !== undefined) this.backlog.close();
    reader?.stalls.before(record, exchange);
    this.#apply(record, bytes);
    reader?.checkTiming(this.rows, firstRow);
    for (const { call } of this.#decoded) if (call?.answered) this.exchanges.noteAnswer(call);
    return this.#decoded;
  }

  #apply(record: CaptureRecord, bytes: Uint8Array): void {
    switch (record.type) {
      case 'connection':
        return this.#addConnection(record);
      case 'route':
        return this.connections.get(record.connection)!.reroute(record);
      case 'status':
        return this.#setStatus(record);
      case 'restart':
        return this.#addRestart(record);
      case 'operation':
        return void this.#addOperation(record);
      case 'request':
        return this.#addExchange(record, bytes);
      case 'response':
        this.connections.get(this.exchanges.get(record.exchange)!.request.connection)!.notePassage(record);
        return this.exchanges.advance(record, bytes);
      case 'chunk':
      case 'accept':
        return this.exchanges.advance(record, bytes);
      case 'close':
        this.exchanges.advance(record, bytes);
        this.actions.get(record.action ?? '')?.closedRows.push(this.rows.length - 1);
        return;
      case 'action':
        return this.#addAction(record);
      case 'intervention':
        return this.#addIntervention(record, bytes);
      case 'delivery':
        return this.interventions!.deliver(record, bytes);
      case 'note':
        return this.#addNote(record);
      case 'finding':
        return this.#addFinding(record);
      case 'audit':
        return this.#concludeAudit(record);
      case 'pause':
        return this.#pauses.add(record);
    }
  }

  #addFinding({ type: _type, at: _at, exchange, ...facts }: RecordOf<'finding'>): void {
    const { firstRow, replyRow, lastRow, request } = this.exchanges.get(exchange)!;
    const isInAnswer = facts.side === 'server' && facts.path !== undefined;
    const row = isInAnswer ? (replyRow ?? lastRow) : firstRow;
    const { audits, appOf } = this.connections.get(request.connection)!.record;
    this.findings.add({ ...facts, row, connection: audits ?? appOf ?? request.connection });
  }

  #addConnection(record: RecordOf<'connection'>): void {
    const id = record.connection;
    const refused = this.connections.get(record.signsIn ?? '');
    if (refused?.phase === 'failed') refused.phases.at(-1)!.ledToSignIn = true;
    const served = this.connections.get(record.audits ?? record.signsIn ?? record.appOf ?? '');
    const connection = new Connection(record, served?.ordinal ?? this.#ordinals.nextFor(record));
    if (connection.serves === undefined) this.#ordinals.add(connection);
    const reader = new ConnectionReader(connection, this.protocols, {
      report: this.reporter.report,
      canCheck: this.reporter.canCheck,
      cannotSee: (rule, reason) => this.reporter.cannotSee(rule, id, reason),
      trail: this.reporter.trail,
      otherServers: () => this.servers.filter(({ place }) => place !== connection.place),
      isDisturbed: (exchange) => !!this.interventions?.reachInSession(exchange),
      hasFinding: (row) => this.findings.onRow(row).length > 0,
      createOperation: (key, method, title, at) => {
        const operation = this.#addOperation({ operation: key, connection: id, method, title, at });
        operation.wasSent = true;
        return operation;
      },
      transcriptOf: (task) =>
        this.tasks.latest(
          task,
          (operation) => this.connections.get(operation.connection)!.place === connection.place,
        )?.transcript,
      operationOfTask: (task) => this.tasks.latest(task, (operation) => operation.connection === id),
    });
    this.connections.set(id, connection);
    this.readers.set(id, reader);
  }

  /** The latest audit of an endpoint replaces earlier ones, also those of an earlier connection to it. */
  #concludeAudit({ connection: id, conclusions }: RecordOf<'audit'>): void {
    const audited = this.connections.get(id)!;
    const earlier = this.servers.filter((other) => other.conclusions && other.endpoint === audited.endpoint);
    const connections = [audited, ...earlier];
    for (const connection of connections) connection.conclusions = conclusions;
    this.findings.concludeAudit(connections.map((connection) => connection.id));
  }

  #setStatus({ connection: id, phase, identity, diagnosis, at }: RecordOf<'status'>): void {
    const connection = this.connections.get(id)!;
    if (phase !== connection.phase) connection.phases.push({ phase, row: this.rows.length, at, diagnosis });
    const restart = connection.restarts.at(-1);
    if (restart && phase !== 'reconnecting') restart.end ??= { at, row: this.rows.length, phase };
    connection.phase = phase;
    if (identity) connection.identify(identity);
    connection.diagnosis = diagnosis;
    if (phase !== 'closed') return;
    for (const operation of connection.operations.filter(({ state }) => state !== 'unknown'))
      operation.giveUp('unknown', 'Disconnected before the end. The work may have gone on.', at);
  }

  #addRestart({ connection: id, reason, at }: RecordOf<'restart'>): void {
    const connection = this.connections.get(id)!;
    const row = this.rows.add(at, { kind: 'log', connection });
    this.rows.captions.set(row, { label: connection.isProcess ? 'restart' : 'reconnect', summary: reason });
    const previous = connection.restarts.at(-1);
    if (previous) previous.end ??= { at, row, phase: 'reconnecting' };
    connection.restarts.push({ reason, at, row });
    this.readers.get(id)!.forgetChecks();
  }

  #addOperation(record: Omit<RecordOf<'operation'>, 'type'>): Operation {
    const { operation: id, connection, method, title, at, isRaw = false } = record;
    const operation = new Operation(id, connection, method, title, at, this.tasks);
    operation.isRaw = isRaw;
    operation.ordinal = this.#operationCount++;
    this.operations.set(id, operation);
    this.connections.get(connection)!.operations.push(operation);
    return operation;
  }

  #addExchange(request: RecordOf<'request'>, body: Uint8Array): void {
    const connection = this.connections.get(request.connection)!;
    const { operation = '', action = '' } = request.cause;
    const readers = this.readers.get(connection.id)!;
    // An audit's probes belong to no operation, and break rules on purpose.
    const readAs = request.probe === undefined ? request.protocol : undefined;
    this.exchanges.add(request, body, this.operations.get(operation), this.actions.get(action), {
      rows: this.rows,
      pauses: this.#pauses,
      stretches: this.options.stretches,
      connection,
      protocol: request.protocol && this.protocols[request.protocol],
      reader: readAs && readers.reader(readAs),
      check: this.options.isChecked ? readAs && readers.checks(readAs) : undefined,
      isProvoked: (exchange, about) => !!this.interventions?.isProvoked(exchange, about),
      reporter: this.reporter,
      findings: this.findingsSoFar,
      onMessage: (message) => this.#decoded.push(message),
    });
  }

  #addAction(record: RecordOf<'action'>): void {
    const { action: id, kind, effect, input, question, isReply, at } = record;
    const operation = this.operations.get(record.operation);
    // An excerpt of a capture may lack the action's operation.
    if (!operation) return;
    const connection = this.connections.get(operation.connection)!;
    const row = this.rows.add(at, { kind: 'action', connection, operation, method: kind });
    const label = ACTION_LABELS[isReply ? 'reply' : kind];
    this.rows.captions.set(row, { label, summary: effect });
    const action: Action = {
      id,
      kind,
      label,
      at,
      effect,
      input,
      row,
      outcome: 'requested',
      detail: '',
      sentRows: [],
      closedRows: [],
      replyRows: [],
    };
    this.actions.set(id, action);
    this.actionsByRow.set(row, action);
    operation.actions.push(action);
    operation.transcript?.addAction(action, operation.id);
    const answered = operation.questions.find((candidate) => candidate.id === question);
    if (answered) answered.answer = action;

    if (kind === 'cancel' && !operation.wasSent) {
      settle(action, 'confirmed', 'It was still queued, so nothing was sent.', row);
      operation.enter('canceled', at);
    } else if (connection.identity) {
      this.readers.get(connection.id)!.reader(connection.identity.protocol).action?.(action, operation);
    }
  }

  #addIntervention(record: RecordOf<'intervention'>, bytes: Uint8Array): void {
    const exchange = this.exchanges.get(record.exchange)!;
    const { connection: id, protocol } = exchange.request;
    const reader = protocol && this.readers.get(id)!.reader(protocol);
    this.interventions!.add(record, bytes, exchange, this.connections.get(id)!, reader);
  }

  #addNote({ connection: id, cause, title, text, verdict, isRetry, at }: RecordOf<'note'>): void {
    const operation = this.operations.get(cause.operation ?? '');
    const action = this.actions.get(cause.action ?? '');
    const row = this.rows.add(at, { kind: 'log', connection: this.connections.get(id)!, operation });
    this.rows.captions.set(row, { label: title, summary: text });
    if (title === MAY_BE_LOG && operation) operation.doubt = { text, at };
    if (isRetry) operation?.requeue();
    if (verdict === 'action-ignored' && action) settle(action, 'ignored', text, row);
    if (verdict === 'operation-lost') operation?.giveUp('unknown', text, at);
    if (verdict === 'not-sent' && action) settle(action, 'failed', text, row);
    if (verdict === 'not-sent' && !operation?.wasSent) operation?.giveUp('failed', text, at);
  }
}
