import { headerValue } from '../capture/headers';
import type { Header } from '../capture/records';
import type { Json } from '../json/json';
import type { Scheme } from '../net/credentials/scheme';
import { schemesOf } from './card/security-schemes';

/** The user's headers under the names that the card gives their schemes, since a page cannot put them on a socket. */
export function credentialsFor(card: Json, headers: Header[]): Record<string, string> {
  const found = new Map<string, [name: string, value: string]>();
  for (const scheme of schemesOf(card)) {
    const source = sourceOf(scheme);
    const value = source && valueFrom(source, headers);
    // One token is not offered under several names.
    if (value && !found.has(source)) found.set(source, [scheme.name, value]);
  }
  return Object.fromEntries(found.values());
}

/** A header's name; or for Authorization, its scheme and a space. */
function sourceOf(scheme: Scheme): string | undefined {
  if (scheme.type === 'oauth' || scheme.type === 'openid') return 'bearer ';
  if (scheme.type === 'http') return `${scheme.scheme.toLowerCase()} `;
  return scheme.type === 'api-key' ? scheme.key.toLowerCase() : undefined;
}

function valueFrom(source: string, headers: Header[]): string | undefined {
  if (!source.endsWith(' ')) return headerValue(headers, source);
  const value = headerValue(headers, 'authorization');
  return value?.toLowerCase().startsWith(source) ? value.slice(source.length).trim() : undefined;
}
