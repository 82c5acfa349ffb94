/** Classifies what an agent sends: a task, a message, or an update to a task's status or artifacts. */
import { isMasked } from '../capture/masking/stand-ins';
import type { Json } from '../json/json';
import { isObject } from '../json/values';
import type { Message } from '../model/exchanges/exchange';
import { isFinal, stateFromWire, type State } from '../model/operations/states';
import { member } from './member';

/** Each event's name in 1.0, and its `kind` in 0.3's JSON-RPC. */
export const KINDS = {
  statusUpdate: 'status-update',
  artifactUpdate: 'artifact-update',
  task: 'task',
  message: 'message',
};
type EventName = keyof typeof KINDS;
export const EVENT_NAMES = Object.keys(KINDS) as EventName[];

export interface AgentEvent {
  name: EventName;
  body: Json;
  taskId: string | undefined;
  state: State | undefined;
  /** Its state is a terminal one. */
  endsTask: boolean;
}

/** The event in a result. It is kept on the message, so that the reader and the checks classify it only once. */
export function eventIn(message: Message): AgentEvent | undefined {
  const { envelope } = message;
  if (envelope.type !== 'result') return undefined;
  return (message.classification ??= readEvent(envelope.result)) as AgentEvent | undefined;
}

/** An event names its own kind, or is wrapped in a member that names it. Get and cancel return a bare task. */
export function readEvent(result: Json): AgentEvent | undefined {
  const kind = result.get('kind').string;
  const byKind = kind === undefined ? undefined : EVENT_NAMES.find((name) => KINDS[name] === kind);
  if (byKind) return event(byKind, result);
  for (const name of EVENT_NAMES) {
    const body = member(result, name);
    if (isObject(body.value)) return event(name, body);
  }
  // A server that leaves out the kind is still understood.
  if (result.get('artifact').exists) return event('artifactUpdate', result);
  if (result.get('status').exists) return event(result.get('id').exists ? 'task' : 'statusUpdate', result);
  return result.get('role').exists ? event('message', result) : undefined;
}

function event(name: EventName, body: Json): AgentEvent {
  const taskId = taskIdMember(name, body).string || undefined;
  const state = stateIn(body.get('status'));
  return { name, body, taskId, state, endsTask: state !== undefined && isFinal(state) };
}

export const taskIdMember = (name: EventName, body: Json): Json =>
  member(body, name === 'task' ? 'id' : 'taskId');

/** In the order of the proto's enum, which some encoders write as numbers. */
const NUMBERED_STATES: State[] = [
  'unknown',
  'submitted',
  'working',
  'completed',
  'failed',
  'canceled',
  'input-required',
  'rejected',
  'auth-required',
];

function stateIn(status: Json): State | undefined {
  const { string, number } = status.string === undefined ? status.get('state') : status;
  if (number !== undefined) return NUMBERED_STATES[number] ?? 'unknown';
  return string === undefined ? undefined : stateFromWire(string);
}

/** A task keeps its first context id, unless that one was masked. */
export const keptContextId = (known: string | undefined, { body }: AgentEvent): string | undefined =>
  known === undefined || isMasked(known) ? member(body, 'contextId').string || known : known;
