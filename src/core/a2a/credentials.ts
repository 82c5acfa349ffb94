import { headerValue } from '../capture/headers';
import type { Header } from '../capture/records';
import type { Json } from '../json/json';
import { member } from './member';

/** The user's headers under the names that the card gives their schemes, since a page cannot put them on a socket. */
export function credentialsFor(card: Json, headers: Header[]): Record<string, string> {
  const schemes = member(card, 'securitySchemes');
  const found = new Map<string, [name: string, value: string]>();
  for (const name of schemes.keys) {
    const source = sourceOf(schemes.get(name));
    const value = source && valueFrom(source, headers);
    // One token is not offered under several names.
    if (value && !found.has(source)) found.set(source, [name, value]);
  }
  return Object.fromEntries(found.values());
}

/** A header's name; or for Authorization, its scheme and a space. */
function sourceOf(declared: Json): string | undefined {
  // 1.0 wraps a scheme in a member that names its type. The JS SDK may print that as `$case` and `value`.
  const printed = declared.get('scheme');
  const wrapper = declared.keys.find((key) => /security_?scheme$/i.test(key));
  const type = printed.get('$case').string ?? wrapper ?? declared.get('type').string ?? '';
  const scheme = printed.get('value').exists
    ? printed.get('value')
    : wrapper
      ? declared.get(wrapper)
      : declared;
  if (/^(oauth|open_?id)/i.test(type)) return 'bearer ';
  if (/^http/i.test(type)) return `${scheme.get('scheme').string?.toLowerCase() ?? 'bearer'} `;
  return /^api_?key/i.test(type) ? scheme.get('name').string?.trim().toLowerCase() : undefined;
}

function valueFrom(source: string, headers: Header[]): string | undefined {
  if (!source.endsWith(' ')) return headerValue(headers, source);
  const value = headerValue(headers, 'authorization');
  return value?.toLowerCase().startsWith(source) ? value.slice(source.length).trim() : undefined;
}
