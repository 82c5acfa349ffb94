import { isMasked } from '../capture/masking/stand-ins';
import type { Json } from '../json/json';
import { isObject } from '../json/values';
import { stateFromWire, type State } from '../model/operations/states';
import { member } from './member';

/** Each event's name in 1.0, and its `kind` in 0.3's JSON-RPC. */
const KINDS = {
  statusUpdate: 'status-update',
  artifactUpdate: 'artifact-update',
  task: 'task',
  message: 'message',
};
export const EVENT_NAMES = Object.keys(KINDS) as (keyof typeof KINDS)[];

export interface AgentEvent {
  name: keyof typeof KINDS;
  body: Json;
}

/** An event is wrapped in a member that names it, or names its own kind. Get and cancel give a bare task. */
export function readEvent(result: Json): AgentEvent | undefined {
  const kind = result.get('kind').string;
  const byKind = kind === undefined ? undefined : EVENT_NAMES.find((name) => KINDS[name] === kind);
  if (byKind) return { name: byKind, body: result };
  for (const name of EVENT_NAMES) {
    const body = member(result, name);
    if (isObject(body.value)) return { name, body };
  }
  // A server that leaves out the kind is still understood.
  if (result.get('artifact').exists) return { name: 'artifactUpdate', body: result };
  if (result.get('status').exists)
    return { name: result.get('id').exists ? 'task' : 'statusUpdate', body: result };
  return result.get('role').exists ? { name: 'message', body: result } : undefined;
}

export const taskIdOf = ({ name, body }: AgentEvent): string | undefined =>
  member(body, name === 'task' ? 'id' : 'taskId').string || undefined;

/** A task keeps its first context id, unless all that was stored of that is a stand-in. */
export const keptContextId = (known: string | undefined, { body }: AgentEvent): string | undefined =>
  known === undefined || isMasked(known) ? member(body, 'contextId').string || known : known;

/** In the order of the proto's enum, which some encoders write as numbers. */
const NUMBERED: State[] = [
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

/** Nothing for an event that names none. */
export function stateOf({ body }: AgentEvent): State | undefined {
  const status = body.get('status');
  const { string, number } = status.string === undefined ? status.get('state') : status;
  if (number !== undefined) return NUMBERED[number] ?? 'unknown';
  return string === undefined ? undefined : stateFromWire(string);
}
