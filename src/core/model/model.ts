import type {
  ActionRecord,
  CaptureRecord,
  ConnectionRecord,
  FindingRecord,
  NoteRecord,
  RequestRecord,
  StatusRecord,
  Timed,
} from '../capture/records';
import { Findings } from './checks/findings';
import { concludeAudit } from './checks/latest-audit';
import { Reporter } from './checks/reporter';
import { Connection, type Protocols } from './connection';
import type { Message } from './exchanges/exchange';
import { Exchanges } from './exchanges/exchanges';
import { ACTION_LABELS, settle, type Action } from './operations/action';
import { Operation } from './operations/operation';
import { RowIndex } from './rows/row-index';

/** Everything that follows from a capture's records. It reads no clock and sends nothing. */
export class Model {
  readonly rows = new RowIndex();
  readonly connections = new Map<string, Connection>();
  readonly operations = new Map<string, Operation>();
  readonly exchanges = new Exchanges();
  readonly findings = new Findings();
  readonly reporter = new Reporter(this.findings);
  readonly actionsByRow = new Map<number, Action>();
  readonly actions = new Map<string, Action>();
  /** For each record, the number of rows that came before it. */
  readonly rowsBefore: number[] = [];
  #decoded: Message[] = [];

  constructor(readonly protocols: Protocols) {}

  /** The connections that the user knows of, which an audit's or a sign-in's own is not. */
  get servers(): Connection[] {
    return [...this.connections.values()].filter(({ serves }) => serves === undefined);
  }

  /** Returns the messages that the record completed, so that drivers act on them only once it is read whole. */
  ingest(record: CaptureRecord, bytes: Uint8Array): Message[] {
    this.#decoded = [];
    const firstRow = this.rows.length;
    this.rowsBefore.push(firstRow);
    const exchange = 'exchange' in record ? this.exchanges.get(record.exchange) : undefined;
    const connection = 'connection' in record ? record.connection : exchange?.request.connection;
    const pace = this.connections.get(connection ?? '')?.timing;
    pace?.stalls.before(record, exchange);
    this.#apply(record, bytes);
    pace?.read(this.rows, firstRow);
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
      case 'operation':
        this.#addOperation(
          record.operation,
          record.connection,
          record.method,
          record.title,
          record.at,
        ).isRaw = record.isRaw === true;
        return;
      case 'request':
        return this.#addExchange(record, bytes);
      case 'response':
      case 'chunk':
      case 'accept':
        return this.exchanges.advance(record, bytes);
      case 'close':
        this.exchanges.advance(record, bytes);
        this.actions.get(record.action ?? '')?.closedRows.push(this.rows.length - 1);
        return;
      case 'action':
        return this.#addAction(record);
      case 'note':
        return this.#addNote(record);
      case 'finding':
        return this.#addFinding(record);
      case 'audit':
        return concludeAudit(this, this.connections.get(record.connection)!, record.conclusions);
    }
  }

  #addFinding({ type: _type, at: _at, exchange, ...facts }: Timed<FindingRecord>): void {
    const { firstRow: row, request } = this.exchanges.get(exchange)!;
    const { audits } = this.connections.get(request.connection)!.record;
    this.findings.add({ ...facts, row, connection: audits ?? request.connection });
  }

  #addConnection(record: ConnectionRecord): void {
    const id = record.connection;
    const refused = this.connections.get(record.signsIn ?? '');
    if (refused?.phase === 'failed') refused.ledToSignIn = true;
    const connection = new Connection(record, this.#ordinalOf(record), this.protocols, {
      report: this.reporter.report,
      canCheck: this.reporter.canCheck,
      cannotSee: (rule, reason) => this.findings.cannotSee(rule, id, reason),
      hasFinding: (row) => this.findings.onRow(row).length > 0,
      createOperation: (key, method, title, at) => {
        const operation = this.#addOperation(key, id, method, title, at);
        operation.wasSent = true;
        return operation;
      },
    });
    this.connections.set(id, connection);
  }

  /** An attempt that failed leaves no chip, so the next at its address takes its number, as after a sign-in. */
  #ordinalOf({ audits, signsIn, address }: ConnectionRecord): number {
    const served = this.connections.get(audits ?? signsIn ?? '');
    if (served) return served.ordinal;
    const latest = new Map(this.servers.map((server) => [server.ordinal, server]));
    const failed = [...latest.values()].findLast(
      ({ record, identity, phase }) =>
        record.address === address && !identity && (phase === 'failed' || phase === 'closed'),
    );
    return failed?.ordinal ?? latest.size;
  }

  #setStatus({ connection: id, phase, identity, diagnosis, at }: Timed<StatusRecord>): void {
    const connection = this.connections.get(id)!;
    if (phase !== connection.phase) connection.phases.push({ phase, row: this.rows.length });
    connection.phase = phase;
    connection.identity = identity ?? connection.identity;
    connection.diagnosis = diagnosis;
    if (phase !== 'closed') return;
    for (const operation of this.operations.values()) {
      if (operation.connection !== id || operation.state === 'unknown') continue;
      operation.giveUp('unknown', 'Disconnected before the end. The work may have gone on.', at);
    }
  }

  #addOperation(id: string, connection: string, method: string, title: string, at: number): Operation {
    const operation = new Operation(id, connection, method, title, at);
    this.operations.set(id, operation);
    return operation;
  }

  #addExchange(request: Timed<RequestRecord>, body: Uint8Array): void {
    const connection = this.connections.get(request.connection)!;
    const { operation = '', action = '' } = request.cause;
    const judged = request.probe === undefined ? request.protocol : undefined;
    this.exchanges.add(request, body, this.operations.get(operation), this.actions.get(action), {
      rows: this.rows,
      connection,
      protocol: request.protocol && this.protocols[request.protocol],
      reader: judged && connection.reader(judged),
      check: judged && connection.check(judged),
      onMessage: (message) => this.#decoded.push(message),
    });
  }

  #addAction({
    action: id,
    operation: operationId,
    kind,
    effect,
    input,
    question,
    at,
  }: Timed<ActionRecord>): void {
    const operation = this.operations.get(operationId);
    // A part of a capture may lack the question that it answers.
    if (!operation) return;
    const connection = this.connections.get(operation.connection)!;
    const row = this.rows.add(at, { kind: 'action', connection, operation, method: kind });
    this.rows.captions.set(row, { label: ACTION_LABELS[kind], summary: effect });
    const action: Action = {
      id,
      kind,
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
    const answered = operation.questions.find((candidate) => candidate.id === question);
    if (answered) answered.answer = action;

    if (kind === 'cancel' && !operation.wasSent) {
      settle(action, 'confirmed', 'It was still waiting its turn, so nothing was sent.', row);
      operation.enter('canceled', at);
    } else connection.reader()?.action?.(action, operation);
  }

  #addNote({ connection: id, cause, title, text, verdict, at }: Timed<NoteRecord>): void {
    const operation = this.operations.get(cause.operation ?? '');
    const action = this.actions.get(cause.action ?? '');
    const row = this.rows.add(at, { kind: 'log', connection: this.connections.get(id)!, operation });
    this.rows.captions.set(row, { label: title, summary: text });
    if (verdict === 'action-ignored' && action) settle(action, 'ignored', text, row);
    if (verdict === 'operation-lost') operation?.giveUp('unknown', text, at);
    if (verdict === 'not-sent' && action) settle(action, 'failed', text, row);
    if (verdict === 'not-sent' && !operation?.wasSent) operation?.giveUp('failed', text, at);
  }
}
