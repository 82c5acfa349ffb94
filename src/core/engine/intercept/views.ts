import { errorText, readEnvelope, type Envelope } from '../../framing/json-rpc';
import type { HeldMessage, InterceptRule } from '../../intercept/api';
import type { HubsState } from '../../intercept/hubs';
import { Json } from '../../json/json';
import { compact, prettyPrint } from '../../json/text';
import type { Connection } from '../../model/connection';
import { clip, oneLine } from '../../model/phrases';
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
const MAX_WHOLE = 4000;

export const connectionOfTap = ({ active }: EngineContext, tap: string): Connection | undefined =>
  [...active.values()].find(({ tapId }) => tapId === tap)?.live.connection;

const serverName = (connection: Connection | undefined): string =>
  connection ? shortNameOf(connection) : 'the server';

function protocolOf(context: EngineContext, { tap }: HeldMessage): Protocol | undefined {
  const id = connectionOfTap(context, tap)?.identity?.protocol;
  return id && context.protocols.modules[id];
}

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

function describe(
  message: HeldMessage,
  protocol: Protocol | undefined,
): Pick<HeldView, 'label' | 'summary' | 'whole'> {
  const envelope = envelopeOf(message);
  const name = message.tool ?? message.method;
  if (!envelope) return { label: name ?? 'message', summary: oneLine(message.text), whole: undefined };
  const caption = protocol?.describe(envelope, message.method);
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
  const values = params.get('arguments').exists ? params.get('arguments') : params;
  return {
    label: oneLine(caption?.label ?? method),
    summary,
    // Nobody should approve a call of which they were shown only the harmless start.
    whole: summary.includes('…') ? clip(compact(values.text), MAX_WHOLE) : undefined,
  };
}

/** By the message's id. The page asks ten times a second, and a message may be megabytes long. */
let described = new Map<string, { protocol: Protocol | undefined } & ReturnType<typeof describe>>();

export function interceptsView(
  context: EngineContext,
  { held, taps, faults, ...settings }: HubsState,
): InterceptsView {
  const before = described;
  described = new Map();
  function viewOf(message: HeldMessage): HeldView {
    const { id, dir, reason, since, isRequest } = message;
    const [connection, protocol] = [connectionOfTap(context, message.tap), protocolOf(context, message)];
    const known = before.get(id);
    const description =
      known && known.protocol === protocol ? known : { protocol, ...describe(message, protocol) };
    described.set(id, description);
    const { label, summary, whole } = description;
    return {
      id,
      dir,
      reason,
      since,
      isRequest,
      label,
      summary,
      whole,
      caller: connection?.record.caller ?? 'the client',
      server: serverName(connection),
      ordinal: connection?.ordinal,
    };
  }
  return {
    ...settings,
    faults: faults.map(({ tap, ...rule }) => ({
      ...rule,
      id: `${tap} ${rule.id}`,
      server: serverName(connectionOfTap(context, tap)),
    })),
    hasTaps: taps.length > 0,
    heldCount: held.length,
    held: held.slice(0, MAX_LISTED).map(viewOf),
  };
}

export function startsOf(context: EngineContext, message: HeldMessage): Starts {
  const envelope = envelopeOf(message);
  const { catalog } = connectionOfTap(context, message.tap) ?? {};
  const result =
    catalog && envelope?.type === 'request'
      ? protocolOf(context, message)?.blankResult(envelope.method, envelope.params, catalog)
      : undefined;
  return {
    edit: Json.tryParse(message.text) ? prettyPrint(message.text) : message.text,
    result: prettyPrint(result ?? '{}'),
    error: prettyPrint('{"code":-32603,"message":"The user refused this call."}'),
  };
}
