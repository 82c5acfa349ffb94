/** Reads a card's security schemes, in the shapes of 1.0 and 0.3. */
import type { Json } from '../../json/json';
import type { Flow, Scheme, SchemeDetails } from '../../net/credentials/scheme';
import { member } from '../member';

/** Each holds, by name, the schemes that together let a client in. */
export const requirementsOf = (card: Json): Json[] => [
  ...member(card, 'securityRequirements').items.map((entry) => entry.get('schemes')),
  ...card.get('security').items,
];

export function schemesOf(card: Json): Scheme[] {
  const declared = member(card, 'securitySchemes');
  const requirements = requirementsOf(card);
  return declared.keys.map((name) => {
    const [type, scheme] = unwrapped(declared.get(name), 'scheme', /security_?scheme$/i);
    const demands = requirements.map((entry) => entry.get(name)).filter(({ exists }) => exists);
    const scopes = demands
      .slice(0, 1)
      .flatMap((demand) => [...demand.strings, ...demand.get('list').strings]);
    const way = wayOf(type ?? scheme.get('type').string ?? '', scheme, scopes);
    return { name, description: scheme.get('description').string, isRequired: demands.length > 0, ...way };
  });
}

/** 1.0 wraps a choice in a member that names it. The JS SDK may print that as `$case` and `value`. */
function unwrapped(
  holder: Json,
  printedAs: string,
  wrapperName: RegExp,
): [type: string | undefined, value: Json] {
  const printed = holder.get(printedAs);
  if (printed.get('value').exists) return [printed.get('$case').string, printed.get('value')];
  const wrapper = holder.keys.find((key) => wrapperName.test(key));
  return [wrapper, wrapper ? holder.get(wrapper) : holder];
}

const unsupported = (reason: string): SchemeDetails => ({ type: 'unsupported', reason });

function wayOf(type: string, scheme: Json, scopes: string[]): SchemeDetails {
  if (/^http/i.test(type)) return { type: 'http', scheme: scheme.get('scheme').string || 'Bearer' };
  if (/^api_?key/i.test(type)) return apiKey(scheme);
  if (/^oauth/i.test(type)) return oauth(scheme, scopes);
  if (/^open_?id/i.test(type))
    return { type: 'openid', metadataUrl: member(scheme, 'openIdConnectUrl').string ?? '', scopes };
  return unsupported(
    /^m(utual_?)?tls/i.test(type)
      ? 'Wirelens presents no client certificate.'
      : 'Its type is not one of A2A’s.',
  );
}

function apiKey(scheme: Json): SchemeDetails {
  const key = scheme.get('name').string?.trim();
  const place = (scheme.get('location').string ?? scheme.get('in').string ?? 'header').toLowerCase();
  return key && (place === 'header' || place === 'query' || place === 'cookie')
    ? { type: 'api-key', place, key }
    : unsupported('The card does not say where the key goes.');
}

function oauth(scheme: Json, required: string[]): SchemeDetails {
  const declared = scheme.get('flows');
  const [printedName, printed] = unwrapped(declared, 'flow', /^$/);
  const [code, client] = ['authorizationCode', 'clientCredentials'].map((name) =>
    printedName === name ? printed : member(declared, name),
  ) as [Json, Json];
  // The other flows end in a bearer token too, which the user can bring.
  if (!code.exists && !client.exists) return { type: 'http', scheme: 'Bearer' };
  return {
    type: 'oauth',
    flows: { authorization_code: flowOf(code), client_credentials: flowOf(client) },
    metadataUrl: member(scheme, 'oauth2MetadataUrl').string || undefined,
    scopes: required.length > 0 ? required : (code.exists ? code : client).get('scopes').keys,
  };
}

function flowOf(flow: Json): Flow | undefined {
  if (!flow.exists) return undefined;
  return {
    authorizationUrl: member(flow, 'authorizationUrl').string,
    tokenUrl: member(flow, 'tokenUrl').string ?? '',
    refreshUrl: member(flow, 'refreshUrl').string || undefined,
  };
}
