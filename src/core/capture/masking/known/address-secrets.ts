/** Finds the keys in an address. The page needs this at its first load, so it does not import the rules for payloads. */
import { isSecretName } from '../../headers';
import { looksRandom, mixesDigitsIn } from '../rules/looks-random';

/** A value that turns something on or off. */
export const SWITCH = /^(?:true|false|yes|no|on|off|none|[01])$/i;
/** As in `?key=name` or `?code=US`. */
const FIELD_OR_COUNTRY = /^(?:name|id|title|date|time|type|value|default|[A-Z]{2,3})$/;
/** The values of these parameters are random, but not secret. */
const OPAQUE_PARAMETER = /cursor|page|state|challenge|nonce|task|context|client/i;
const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;

/** Hosted servers hand out addresses with the key in the path. */
export function keysInPath(address: string): string[] {
  const isWords = (segment: string): boolean => segment.split(/[-_.]/).every((word) => word.length < 16);
  const segments = address.split(/[?#]/)[0]!.split('/').slice(3);
  return segments.filter(
    (segment) => UUID.test(segment) || (mixesDigitsIn(segment, 24) && !isWords(segment)),
  );
}

/** Finds the parameters with a secret's name or a random value. Each is given both as written and decoded. */
export function secretsOfParameters(address: string): [value: string, name: string][] {
  return Array.from(address.matchAll(/[?&#]([^?&#=]+)=([^&#]+)/g)).flatMap(([parameter, , written]) => {
    const [[name, value] = ['', '']] = new URLSearchParams(parameter.slice(1));
    const isRandom = looksRandom(value, 20) && !UUID.test(value) && !OPAQUE_PARAMETER.test(name);
    const isSetting = SWITCH.test(value) || (/^(key|code)$/i.test(name) && FIELD_OR_COUNTRY.test(value));
    const isSecret = (isSecretName(name) || isRandom) && !isSetting;
    return isSecret ? [...new Set([value, written!])].map((form): [string, string] => [form, name]) : [];
  });
}
