import { sessionIn } from '../../capture/headers';
import type { DeliveryRecord, InterventionRecord, Side, Timed } from '../../capture/records';
import { decodeUtf8 } from '../../framing/bytes';
import { envelopeIn } from '../../framing/decode';
import { isResponse, type Envelope } from '../../framing/json-rpc';
import { BoundedMap } from '../bounded-map';
import type { Connection } from '../connection';
import { carrierOf, type Call, type Exchange } from '../exchanges/exchange';
import type { Operation } from '../operations/operation';
import { oneLine } from '../phrases';
import type { Reader } from '../protocol';
import type { RowIndex } from '../rows/row-index';
import {
  alters,
  Interference,
  keepsBack,
  misleadsServer,
  REACH,
  type Intervention,
  type Span,
} from './intervention';
import { interventionCaption } from './wording';

/** What a message is part of. */
interface Target {
  envelope: Envelope | undefined;
  call: Call | undefined;
  /** The exchange of its call, or else its own. Absent for one that is alone on a shared stream. */
  asked: Exchange | undefined;
  operation: Operation | undefined;
  method: string | undefined;
}

/** An intervention that may bear on other calls than its own, such as one in a handshake. */
interface Disturbance {
  intervention: Intervention;
  exchange: Exchange;
  reach: number;
  /** Without this message, a server may refuse all that follows. */
  isInHandshake: boolean;
}

const MAX_DISTURBANCES = 1000;

/** Reads a capture's interventions, and works out which calls and sessions each one bears on. */
export class Interventions {
  /** The ids of the connections whose servers have been sent an edited message. */
  readonly editedFor = new Set<string>();
  readonly #rows: RowIndex;
  /** The holds and delays that have not ended, by connection and id. */
  readonly #open = new Map<string, { intervention: Intervention; target: Target }>();
  readonly #disturbances = new BoundedMap<Disturbance>(MAX_DISTURBANCES);
  readonly #bodySizes = new Map<number, number>();
  /** Deliveries follow their intervention. */
  #last: { intervention: Intervention; target: Target; exchange: Exchange } | undefined;

  constructor(rows: RowIndex) {
    this.#rows = rows;
  }

  /** The rows of the messages that wait for the user. */
  get heldRows(): number[] {
    return [...this.#open.values()].flatMap(({ intervention: { kind, row } }) =>
      kind === 'hold' && this.#rows.classOf(row).connection.phase !== 'closed' ? [row] : [],
    );
  }

  add(
    record: Timed<InterventionRecord>,
    bytes: Uint8Array,
    exchange: Exchange,
    connection: Connection,
    reader: Reader | undefined,
  ): void {
    const key = `${connection.id} ${record.intervention}`;
    const opened = this.#open.get(key);
    const from = record.dir === 'out' ? 'client' : 'server';
    const target = opened?.target ?? targetOf(bytes, from, exchange, connection, reader);
    const { operation, method } = target;
    const intervention: Intervention = {
      ...record,
      row: this.#rows.length,
      subject: subjectOf(target, from),
      original: this.#spanOf(record, bytes),
      delivered: [],
      partner: opened?.intervention,
    };
    this.#rows.add(record.at, { kind: 'intervention', connection, operation, method, intervention });
    this.#rows.captions.set(intervention.row, interventionCaption(intervention));
    if (opened) opened.intervention.partner = intervention;
    if (keepsBack(intervention)) this.#open.set(key, { intervention, target });
    else this.#open.delete(key);

    this.#last = { intervention, target, exchange };
    for (const owner of [target.asked, operation])
      if (owner)
        (owner.interference ??= new Interference()).add(
          intervention,
          alters(intervention) ? REACH.content : REACH.timing,
        );
    this.#disturb(sessionReach(intervention, target));
    // A task outlives the request that began it, and reports its own end.
    if (record.kind === 'cancel' && operation && operation.taskId === undefined)
      operation.cancelByTap(intervention);
  }

  deliver(record: DeliveryRecord, bytes: Uint8Array): void {
    const span = this.#spanOf(record, bytes);
    if (this.#last?.intervention.intervention !== record.intervention) return;
    const { intervention, target, exchange } = this.#last;
    intervention.delivered.push({ ...span, dir: record.dir });
    if (intervention.kind !== 'edit') return;
    if (record.dir === 'out') this.editedFor.add(exchange.request.connection);
    if (!target.envelope) return;
    const [before, after] = [target.envelope, envelopeIn(decodeUtf8(bytes))];
    if (after && versionIn(before) !== versionIn(after)) this.#disturb(REACH.meaning);
    if (record.dir === 'in' || (after && identityOf(before) === identityOf(after))) return;
    // The server answers another request than the client's, perhaps under another id.
    for (const owner of [target.asked, target.operation])
      if (owner) owner.interference!.reach = REACH.meaning;
    const carrier = carrierOf(exchange);
    if (carrier) carrier.hasStrayAnswers = true;
    this.#disturb(REACH.timing);
  }

  /** How far the session that an exchange is part of has been disturbed. */
  reachInSession(exchange: Exchange): number {
    let reach: number = REACH.none;
    for (const { intervention, exchange: other, reach: its } of this.#disturbances.values()) {
      const isOver = keepsBack(intervention) && intervention.partner !== undefined;
      if (its > reach && !isOver && sharesSession(other, exchange)) reach = its;
    }
    return reach;
  }

  /** Whether an error may be the server's right answer to what it got, or missed, in place of the client's messages. */
  isProvoked(exchange: Exchange, operation: Operation | undefined): boolean {
    if (exchange.interference?.misledServer || operation?.interference?.misledServer) return true;
    if (exchange.hasStrayAnswers) return true;
    return [...this.#disturbances.values()].some(
      ({ intervention, exchange: other, isInHandshake }) =>
        isInHandshake &&
        (misleadsServer(intervention) || (keepsBack(intervention) && !intervention.partner)) &&
        sharesSession(other, exchange),
    );
  }

  #disturb(reach: number): void {
    if (reach === REACH.none) return;
    const { intervention, exchange, target } = this.#last!;
    const isInHandshake = /\binitialized?$/.test(target.method ?? '');
    // Repeats take one place, so that a rule which acts on a flood crowds nothing out.
    const which = keepsBack(intervention) ? intervention.intervention : reach;
    const scope = scopeOf(exchange) ?? exchange.request.exchange;
    const key = `${exchange.request.connection} ${scope} ${which} ${isInHandshake}`;
    this.#disturbances.set(key, { intervention, exchange, reach, isInHandshake });
  }

  #spanOf({ exchange }: { exchange: number }, { length: size }: Uint8Array): Span {
    const start = this.#bodySizes.get(exchange) ?? 0;
    this.#bodySizes.set(exchange, start + size);
    return { start, size };
  }
}

function targetOf(
  bytes: Uint8Array,
  from: Side,
  exchange: Exchange,
  { calls }: Connection,
  reader: Reader | undefined,
): Target {
  // A REST body may have an `id` or an `error`, and pass for JSON-RPC.
  const envelope = exchange.request.restMethod === undefined ? envelopeIn(decodeUtf8(bytes)) : undefined;
  const own = exchange.isCarrier ? undefined : exchange;
  let call = own?.call;
  if (envelope && isResponse(envelope))
    call ??= calls.find(from === 'client' ? 'server' : 'client', envelope.id, exchange);
  else if (envelope?.type === 'request' && from === 'client')
    call ??= calls.find(from, envelope.id, exchange);
  const named = envelope && !isResponse(envelope) ? envelope : undefined;
  return {
    envelope,
    call,
    asked: own ?? (call?.exchange.isCarrier ? undefined : call?.exchange),
    operation: call?.operation ?? own?.operation ?? (named && reader?.about?.(named.params, from, exchange)),
    method: named?.method ?? call?.method,
  };
}

function subjectOf({ envelope, call, method }: Target, from: Side): string {
  if (envelope?.type === 'notification') return oneLine(envelope.method, 80);
  const isRequest = envelope ? envelope.type === 'request' : from === 'client';
  const tool = method === call?.method ? call?.params.get('name').string : undefined;
  const name = oneLine((method === 'tools/call' ? tool : undefined) ?? method ?? '', 80);
  if (!name) return 'a message';
  const isEvent = !isRequest && call?.operation?.stream === call?.exchange;
  return isEvent ? `an event of ${name}` : `the ${name} ${isRequest ? 'request' : 'response'}`;
}

/** How far an intervention bears on the other calls of its session. */
function sessionReach(intervention: Intervention, { envelope, operation, method }: Target): number {
  const { kind, dir } = intervention;
  // These tell a client that its session or its token is no longer good.
  if (/^status 40[0-4]$/.test(kind)) return REACH.timing;
  // The server goes on to speak of a question that the client never saw as it was.
  if (dir === 'in' && envelope?.type === 'request' && alters(intervention)) return REACH.timing;
  if (operation || method === 'ping' || kind === 'forward') return REACH.none;
  // The client now believes what the server never said, or has missed that something has changed.
  const misleads = kind === 'edit' || kind === 'reply' || (dir === 'in' && envelope?.type === 'notification');
  if (misleads && alters(intervention)) return REACH.content;
  return method?.endsWith('/list') ? REACH.none : REACH.timing;
}

function versionIn({ json }: Envelope): string | undefined {
  return (json.get('params').exists ? json.get('params') : json.get('result')).get('protocolVersion').string;
}

/** All that makes a message the one that it is, apart from its arguments. */
function identityOf({ json }: Envelope): string {
  const params = json.get('params');
  const parts = [json.get('id'), json.get('method'), params.get('name'), params.get('_meta')];
  return JSON.stringify(parts.map(({ value }) => value));
}

/** A handshake is given its session with its answer. */
const scopeOf = (exchange: Exchange): number | string | undefined =>
  carrierOf(exchange)?.request.exchange ??
  sessionIn(exchange.request.headers) ??
  sessionIn(exchange.response?.headers);

/** What has no session, such as an agent's card, bears on all of its connection. */
function sharesSession(disturbed: Exchange, exchange: Exchange): boolean {
  const scope = scopeOf(disturbed);
  return (
    disturbed.request.connection === exchange.request.connection &&
    (scope === undefined || scope === scopeOf(exchange))
  );
}
