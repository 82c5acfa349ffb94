import { errorText, INTERNAL_ERROR, readEnvelope, type Envelope } from '../../framing/json-rpc';
import type { HeldMessage, InterceptRule } from '../../intercept/api';
import type { HubsState } from '../../intercept/hubs';
import { Json } from '../../json/json';
import { compact, prettyPrint } from '../../json/text';
import { emptyCatalog } from '../../model/catalog';
import type { Connection } from '../../model/connection';
import { Callers } from '../../model/hops/callers';
import { counted, oneLine } from '../../model/phrases';
import type { Caption, Protocol } from '../../model/protocol';
import { resultText } from '../../model/summaries';
import { shortNameOf } from '../connections/view';
import type { EngineContext } from '../context';

export interface HeldView
  extends Caption, Pick<HeldMessage, 'id' | 'dir' | 'reason' | 'since' | 'isRequest'> {
  caller: string;
  server: string;
  /** Undefined while the open capture does not show the tap. */
  ordinal: number | undefined;
  /** The start of a request's arguments as they were written, where the summary leaves some of them out. */
  whole: string | undefined;
}

export interface InterceptsView extends Omit<HubsState, 'held' | 'taps' | 'faults'> {
  /** From `--fault`, each with the name of its tap's server. */
  faults: (InterceptRule & { server: string })[];
  hasTaps: boolean;
  heldCount: number;
  /** The oldest of them. */
  held: HeldView[];
}

/** `edit` is the message, and the others are answers to it. */
export type Starts = Record<'edit' | 'result' | 'error', string>;

const MAX_LISTED = 50;
const SUMMARY_LENGTH = 200;
const MAX_WHOLE = 4000;

export const connectionOfTap = ({ active }: EngineContext, tap: string): Connection | undefined =>
  [...active.values()].find(({ tapId }) => tapId === tap)?.live.connection;

const serverName = (connection: Connection | undefined, otherwise = 'the server'): string =>
  connection ? shortNameOf(connection) : oneLine(otherwise);

/** A REST binding has no envelope: its body is the params or the result. */
function envelopeOf({ text, method, isRequest }: HeldMessage): Envelope | undefined {
  const json = Json.tryParse(text);
  if (!json) return undefined;
  const id = json.get('id');
  const envelope = json.get('jsonrpc').exists || method === undefined ? readEnvelope(json) : undefined;
  if (envelope || method === undefined) return envelope;
  return isRequest
    ? { type: 'request', json, id, method, params: json }
    : { type: 'result', json, id, result: json };
}

type Description = Pick<HeldView, 'label' | 'summary' | 'whole'>;

function describe(message: HeldMessage, protocol: Protocol): Description {
  const envelope = envelopeOf(message);
  const name = message.tool ?? message.method;
  if (!envelope) return { label: name ?? 'message', summary: oneLine(message.text), whole: undefined };
  const caption = protocol.describe(envelope, message.method);
  if (envelope.type === 'result' || envelope.type === 'error') {
    const label = caption?.label ?? (envelope.type === 'error' ? 'failed' : 'result');
    const text = envelope.type === 'error' ? errorText(envelope.error) : resultText(envelope.result.text);
    const isAnswer = name && (label === 'result' || label === 'failed');
    return {
      label: oneLine(isAnswer ? `${name} ${label}` : label),
      summary: oneLine(caption?.summary ?? text),
      whole: undefined,
    };
  }
  const { method, params } = envelope;
  const summary = oneLine(caption?.summary ?? params.text);
  const values = params.get('arguments');
  // Nobody should approve a call of which they were shown only the harmless start.
  const isCut = summary.includes('…') || values.text.length > SUMMARY_LENGTH;
  const whole = isCut ? startOf(compact(values.text || params.text)) : undefined;
  return { label: oneLine(caption?.label ?? method), summary, whole };
}

const startOf = (text: string): string =>
  text.length > MAX_WHOLE
    ? `${text.slice(0, MAX_WHOLE)}… and ${counted(text.length - MAX_WHOLE, 'more character')}, which Edit shows`
    : text;

/** Makes what the page shows. The page asks ten times a second, so each message is parsed only once. */
export class InterceptViews {
  readonly #context: EngineContext;
  readonly #callers: Callers;
  #described = new Map<string, Description>();

  constructor(context: EngineContext) {
    this.#context = context;
    this.#callers = new Callers(context.model);
  }

  async of({ held, taps, faults, ...settings }: HubsState): Promise<InterceptsView> {
    const listed = await Promise.all(held.slice(0, MAX_LISTED).map((message) => this.#viewOf(message)));
    this.#described = new Map(listed.map(({ id, label, summary, whole }) => [id, { label, summary, whole }]));
    return {
      ...settings,
      faults: faults.map(({ tap, ...rule }) => ({
        ...rule,
        id: `${tap} ${rule.id}`,
        server: serverName(connectionOfTap(this.#context, tap)),
      })),
      hasTaps: taps.length > 0,
      heldCount: held.length,
      held: listed,
    };
  }

  async #viewOf(message: HeldMessage): Promise<HeldView> {
    const { id, tap, protocol, dir, reason, since, isRequest } = message;
    const description =
      this.#described.get(id) ?? describe(message, await this.#context.protocols.load(protocol));
    const connection = connectionOfTap(this.#context, tap);
    this.#callers.update();
    const caller = connection && (connection.record.caller ?? this.#callers.soleNameAt(connection));
    const ends = {
      caller: caller ?? 'the client',
      server: serverName(connection, message.server),
      ordinal: connection?.ordinal,
    };
    return { id, dir, reason, since, isRequest, ...ends, ...description };
  }
}

export async function startsOf(context: EngineContext, message: HeldMessage): Promise<Starts> {
  const envelope = envelopeOf(message);
  const protocol = await context.protocols.load(message.protocol);
  const catalog = connectionOfTap(context, message.tap)?.catalog ?? emptyCatalog();
  const result =
    envelope?.type === 'request'
      ? await protocol.blankResult(envelope.method, envelope.params, catalog)
      : '{}';
  return {
    edit: Json.tryParse(message.text) ? prettyPrint(message.text) : message.text,
    result: prettyPrint(result),
    error: prettyPrint(JSON.stringify({ code: INTERNAL_ERROR, message: 'The user refused this call.' })),
  };
}
