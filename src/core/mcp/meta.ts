import type { Json } from '../json/json';
import { textAt, withMembers } from '../json/text';
import type { Call } from '../model/exchanges/exchange';
import { metaKey } from './revisions';

/** Adds to `_meta` whatever the user has not set there. */
export function withMeta(
  params: string | undefined,
  defaults: Record<string, string | undefined>,
): string | undefined {
  const meta = textAt(params, '_meta') ?? '{}';
  const missing = Object.entries(defaults).filter(([key, value]) => value && textAt(meta, key) === undefined);
  if (missing.length === 0 || !meta.startsWith('{')) return params;
  return withMembers(params ?? '{}', { _meta: withMembers(meta, Object.fromEntries(missing)) });
}

/** Removes what Wirelens adds to each request, so that the params can be sent again. */
export function withoutOwnMeta(params: string): string {
  const own = [
    'progressToken',
    ...['protocolVersion', 'clientInfo', 'clientCapabilities', 'logLevel'].map(metaKey),
  ];
  const meta = withMembers(
    textAt(params, '_meta') ?? '{}',
    Object.fromEntries(own.map((key) => [key, undefined])),
  );
  return withMembers(params, {
    _meta: meta === '{}' ? undefined : meta,
    inputResponses: undefined,
    requestState: undefined,
  });
}

/** A member that the specification reserves in the `_meta` of params or a result. */
export const metaIn = (holder: Json, name: string): Json => holder.get('_meta').get(metaKey(name));

export const metaOf = ({ params }: Call, name: string): Json => metaIn(params, name);

export const clientNameOf = (call: Call): string | undefined =>
  (call.method === 'initialize' ? call.params.get('clientInfo') : metaOf(call, 'clientInfo')).get('name')
    .string;
