/** The capability that each method needs, as a dotted path. */
import type { Side } from '../../../capture/records';
import type { Json } from '../../../json/json';

export interface CapabilityNeed {
  /** Who must have declared it. */
  owner: Side;
  capability: string;
}

const FIRST_WITH_COMPLETIONS = '2025-03-26';
const FIRST_WITH_TASKS = '2025-11-25';

/** The receiver of a request must have declared its capability. */
const REQUESTS = new Map([
  ['tools/list', 'tools'],
  ['tools/call', 'tools'],
  ['prompts/list', 'prompts'],
  ['prompts/get', 'prompts'],
  ['resources/list', 'resources'],
  ['resources/templates/list', 'resources'],
  ['resources/read', 'resources'],
  ['resources/subscribe', 'resources.subscribe'],
  ['resources/unsubscribe', 'resources.subscribe'],
  ['completion/complete', 'completions'],
  ['roots/list', 'roots'],
  ['sampling/createMessage', 'sampling'],
  ['elicitation/create', 'elicitation'],
  ['tasks/get', 'tasks'],
  ['tasks/result', 'tasks'],
  ['tasks/list', 'tasks.list'],
  ['tasks/cancel', 'tasks.cancel'],
]);

/** The sender of a notification must have declared its capability. */
const NOTIFICATIONS = new Map([
  ['notifications/tools/list_changed', 'tools.listChanged'],
  ['notifications/prompts/list_changed', 'prompts.listChanged'],
  ['notifications/resources/list_changed', 'resources.listChanged'],
  ['notifications/resources/updated', 'resources.subscribe'],
  ['notifications/roots/list_changed', 'roots.listChanged'],
]);

export const CAPABILITY_METHODS = [...REQUESTS.keys(), ...NOTIFICATIONS.keys()];

export const needsCapability = (method: string): boolean => REQUESTS.has(method) || NOTIFICATIONS.has(method);

export function declares(capabilities: Json, capability: string): boolean {
  const elicitation = capabilities.get('elicitation');
  // A client that names no mode supports forms.
  if (capability === 'elicitation.form' && !elicitation.get('url').exists) return elicitation.exists;
  const { exists, value } = capability.split('.').reduce((place, key) => place.get(key), capabilities);
  return exists && value !== false;
}

/** For the revisions with a handshake. The broadest need comes first. */
export function needsOf(method: string, params: Json, from: Side, revision: string): CapabilityNeed[] {
  const own = NOTIFICATIONS.get(method);
  if (own) return [{ owner: from, capability: own }];
  const capability = REQUESTS.get(method)!;
  if (capability === 'completions' && revision < FIRST_WITH_COMPLETIONS) return [];
  const owner = from === 'client' ? 'server' : 'client';
  const finer = revision < FIRST_WITH_TASKS ? undefined : finerNeed(method, params);
  return (finer ? [capability, finer] : [capability]).map((needed) => ({ owner, capability: needed }));
}

function finerNeed(method: string, params: Json): string | undefined {
  if (method === 'elicitation/create')
    return `elicitation.${params.get('mode').string === 'url' ? 'url' : 'form'}`;
  if (method === 'sampling/createMessage' && params.get('tools').exists) return 'sampling.tools';
  return method === 'tools/call' && params.get('task').exists ? 'tasks.requests.tools.call' : undefined;
}
