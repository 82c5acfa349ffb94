/** Maps methods and their params onto HTTP+JSON, and back. */
import { Json } from '../../json/json';
import { withMembers } from '../../json/text';
import { percentDecoded } from '../../net/address';
import type { HttpRequest } from '../../net/ports/index';
import { UsageError } from '../../net/usage-error';
import { verbOf, VERBS, type Verb, type Version } from '../methods';

function routeOf(verb: Verb, version: Version): [method: string, path: string] {
  const [method, path] = VERBS[verb].route.split(' ') as [string, string];
  return version === '1.0' ? [method, path] : [method, verb === 'card' ? '/v1/card' : `/v1${path}`];
}

export function restRequest(
  method: string,
  params: string,
  base: string,
  version: Version,
): Omit<HttpRequest, 'headers'> {
  const verb = verbOf(method);
  if (!verb) throw new UsageError(`HTTP+JSON has no route for ${method}. Raw mode can send any request.`);
  const json = Json.parse(params);
  const taskKey = json.get('taskId').exists ? 'taskId' : 'id';
  const keys: Record<string, string> = {
    task: taskKey,
    config: taskKey === 'id' ? 'pushNotificationConfigId' : 'id',
  };
  const used = ['tenant'];
  const [httpMethod, route] = routeOf(verb, version);
  const path = route.replace(/\{(\w+)\}/g, (_, name: string) => {
    const key = keys[name]!;
    used.push(key);
    const value = json.get(key).string;
    if (!value) throw new UsageError(`${method} needs ${key} in its params, for the path.`);
    return segment(value);
  });

  const url = new URL(base);
  const tenant = json.get('tenant').string;
  url.pathname = `${url.pathname.replace(/\/$/, '')}${tenant ? `/${segment(tenant)}` : ''}${path}`;
  if (httpMethod === 'POST') {
    const body = version === '0.3' ? legacyBody(verb, json) : withMembers(params, { tenant: undefined });
    return { method: httpMethod, url: url.href, body };
  }
  for (const key of json.keys)
    if (!used.includes(key)) url.searchParams.set(key, json.get(key).string ?? json.get(key).text);
  return { method: httpMethod, url: url.href };
}

/** An id is the server's to choose, and may hold half a surrogate pair. */
const segment = (value: string): string => encodeURIComponent(value.replace(/\p{Surrogate}/gu, '\ufffd'));

/** 0.3's REST follows an older proto, which names things by their paths. A strict parser refuses `id`. */
function legacyBody(verb: Verb, params: Json): string {
  if (verb === 'setPush') return legacyPushBody(params);
  const byPath = { id: undefined, name: JSON.stringify(`tasks/${params.get('id').string}`) };
  return withMembers(params.text, {
    tenant: undefined,
    ...((verb === 'cancel' || verb === 'subscribe') && byPath),
  });
}

function legacyPushBody(params: Json): string {
  const config = params.get('pushNotificationConfig');
  const parent = `tasks/${params.get('taskId').string}`;
  const configId = config.get('id').string ?? params.get('taskId').string;
  const name = JSON.stringify({ name: `${parent}/pushNotificationConfigs/${configId}` });
  return withMembers(JSON.stringify({ parent, configId }), {
    config: withMembers(name, { pushNotificationConfig: config.text || '{}' }),
  });
}

interface RestCall {
  verb: Verb;
  version: Version;
  /** The interface's URL. */
  base: string;
  taskId: string | undefined;
}

/** What someone else's request stands for, if it follows a route. */
export function restCallOf(httpMethod: string, address: string, saysVersion1: boolean): RestCall | undefined {
  const { origin, pathname } = new URL(address);
  for (const version of saysVersion1 ? (['1.0'] as const) : (['0.3', '1.0'] as const)) {
    for (const verb of Object.keys(VERBS) as Verb[]) {
      const [method, route] = routeOf(verb, version);
      const match = new RegExp(`${route.replace(/\{\w+\}/g, '([^/:]+)')}$`).exec(pathname);
      if (!match || (method !== httpMethod && verb !== 'subscribe')) continue;
      const taskId = match[1] && percentDecoded(match[1]);
      return { verb, version, base: origin + pathname.slice(0, match.index), taskId };
    }
  }
  return undefined;
}
