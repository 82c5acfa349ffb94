/** A card's signature is a detached JWS over its RFC 8785 form: https://a2a-protocol.org/v1.0.0/specification/#84-agent-card-signing */
import canonicalize from 'canonicalize';
import type { JSONWebKeySet } from 'jose';
import type { Json } from '../json/json';
import { asObject, isObject } from '../json/values';
import { oneLine } from '../model/phrases';
import { whyUnanswered } from '../model/unanswered';
import { httpUrl } from '../net/address';
import type { Line } from '../net/line';
import { Probes } from '../net/probes';

/** Says in a sentence what the signature proves. It fetches the keys that the signature names. */
export async function verifySignature(line: Line, card: Json, signature: Json): Promise<string> {
  const { base64url, createLocalJWKSet, decodeProtectedHeader, flattenedVerify } = await import('jose');
  const jws = {
    protected: signature.get('protected').string ?? '',
    signature: signature.get('signature').string ?? '',
  };
  try {
    const { jku, kid } = decodeProtectedHeader(jws);
    const url = httpUrl(jku ?? '');
    if (!url) return `Not checked: the signature names key ${kid}, but no address to fetch it from.`;
    // The user's click lets the relay dial it. Their headers stay with the origins that they trusted.
    line.router.current.trust?.(url.href);
    const exchange = await new Probes(line).ask({
      method: 'GET',
      url: url.href,
      headers: [],
      purpose: 'signing keys',
      cause: {},
      pace: 'brief',
    });
    if (!exchange?.document)
      return `Not checked: no keys came from ${url.href}. ${exchange ? whyUnanswered(exchange).reason : ''}`;
    const keys = createLocalJWKSet(exchange.document.plain as JSONWebKeySet);

    const { signatures: _, ...signed } = asObject(card.plain);
    // Signers differ on whether empty members count as default values.
    const checks = [signed, withoutEmpties(signed)].map((form) =>
      flattenedVerify({ ...jws, payload: base64url.encode(canonicalize(form) ?? '') }, keys),
    );
    const outcomes = await Promise.allSettled(checks);
    const [first] = outcomes;
    if (outcomes.every(({ status }) => status === 'rejected')) throw (first as PromiseRejectedResult).reason;
    return `Valid, by key ${kid} from ${url.origin}. The card itself named that address, so this proves only as much as you trust it.`;
  } catch (error) {
    return `Invalid: ${oneLine(error instanceof Error ? error.message : String(error))}.`;
  }
}

function withoutEmpties(value: unknown): unknown {
  if (Array.isArray(value)) return nonEmpty(value.map(withoutEmpties).filter((item) => item !== undefined));
  if (!isObject(value)) return value === '' || value === null ? undefined : value;
  const members = Object.entries(value).map(([key, member]) => [key, withoutEmpties(member)] as const);
  return nonEmpty(Object.fromEntries(members.filter(([, member]) => member !== undefined)));
}

const nonEmpty = (container: object): object | undefined =>
  Object.keys(container).length > 0 ? container : undefined;
