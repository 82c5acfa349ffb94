/** A card's signature is a detached JWS over its RFC 8785 form: https://a2a-protocol.org/v1.0.0/specification/#84-agent-card-signing */
import canonicalize from 'canonicalize';
import type { JSONWebKeySet } from 'jose';
import { decodeUtf8, fromBase64 } from '../../framing/bytes';
import { Json } from '../../json/json';
import { asObject, isObject } from '../../json/values';
import { statusLine } from '../../model/exchanges/exchange';
import { whyUnanswered } from '../../model/exchanges/unanswered';
import { oneLine } from '../../model/phrases';
import { httpUrl } from '../../net/address';
import type { LiveConnection } from '../../net/client/live-connection';
import { Probes } from '../../net/transport/probes';

/** The paths of the members that stay in the signed form even when they are empty. */
const REQUIRED =
  /^\.(name|description|version|capabilities|default(In|Out)putModes|skills(\.(id|name|description|tags))?)$/;

export function protectedHeaderOf(signature: Json): Json | undefined {
  const bytes = fromBase64(
    (signature.get('protected').string ?? '').replaceAll('-', '+').replaceAll('_', '/'),
  );
  return bytes && Json.tryParse(decodeUtf8(bytes));
}

/** The URL of the keys that a signature names. */
export const keysAddress = (signature: Json): URL | undefined =>
  httpUrl(protectedHeaderOf(signature)?.get('jku').string ?? '');

/** Says in a sentence what the signature proves. It fetches the keys that the signature names. */
export async function verifySignature(live: LiveConnection, card: Json, signature: Json): Promise<string> {
  const header = protectedHeaderOf(signature);
  if (!header) return 'Invalid: its protected header is not JSON in base64url.';
  const kid = oneLine(header.get('kid').string ?? '(no id)', 80);
  const url = keysAddress(signature);
  if (!url) return `Not checked: the signature names key ${kid}, but no address to fetch it from.`;
  if (card.plain === undefined) return 'Not checked: the card is nested too deeply.';

  // The user's click lets the relay dial this URL. Their headers still go only to the origins that they trusted.
  live.router.current.trust?.(url.href);
  const request = { method: 'GET', url: url.href, headers: [], purpose: 'signing keys' };
  const exchange = await new Probes(live).ask({ ...request, cause: {}, priority: 'brief' });
  const keys = exchange?.document;
  if (!keys?.get('keys').items.length) {
    const why = exchange?.response
      ? `HTTP ${statusLine(exchange)}.`
      : exchange && whyUnanswered(exchange).reason;
    return `Not checked: no keys came from ${url.href}. ${why ?? ''}`.trim();
  }
  try {
    await verifyAnyForm(card, signature, keys.plain as JSONWebKeySet);
    return `Valid, by key ${kid} from ${url.origin}. The card itself named that address, so this proves only as much as you trust it.`;
  } catch (error) {
    if ((error as { code?: string }).code === 'ERR_JWKS_NO_MATCHING_KEY')
      return `Not checked: ${url.href} has no key ${kid} for this algorithm.`;
    return `Invalid: ${oneLine(error instanceof Error ? error.message : String(error))}.`;
  }
}

async function verifyAnyForm(card: Json, signature: Json, keySet: JSONWebKeySet): Promise<void> {
  const { base64url, createLocalJWKSet, flattenedVerify } = await import('jose');
  const keys = createLocalJWKSet(keySet);
  const jws = {
    protected: signature.get('protected').string ?? '',
    signature: signature.get('signature').string ?? '',
  };
  const { signatures: _, ...signed } = asObject(card.plain);
  // Signers differ: they sign the card as served, as the specification says, or, like the JS SDK, without any empty member.
  const forms = [signed, withoutDefaults(signed, REQUIRED), withoutDefaults(signed)];
  const checks = forms.map(async (form) =>
    flattenedVerify({ ...jws, payload: base64url.encode(canonicalize(form) ?? '') }, keys),
  );
  await Promise.any(checks).catch(() => checks[0]);
}

function withoutDefaults(value: unknown, kept?: RegExp, path = ''): unknown {
  if (Array.isArray(value))
    return value.map((item) => withoutDefaults(item, kept, path)).filter((item) => kept || !isEmpty(item));
  if (!isObject(value)) return value;
  const members = Object.entries(value).flatMap(([key, given]) => {
    const at = `${path}.${key}`;
    const inner = withoutDefaults(given, kept, at);
    // The one boolean whose absence the proto cannot tell from false.
    const isDefault = isEmpty(inner) || (at === '.capabilities.extensions.required' && inner === false);
    return isDefault && !kept?.test(at) ? [] : [[key, inner] as const];
  });
  return Object.fromEntries(members);
}

const isEmpty = (value: unknown): boolean =>
  value === '' || value === null || (typeof value === 'object' && Object.keys(value).length === 0);
