/** Credentials that the user types in: an API key, a password or a token. */
import { headerValue } from '../capture/headers';
import { toBase64, toBytes } from '../framing/bytes';
import { isAuthorization } from '../net/credentials';
import type { KeyScheme } from '../net/credentials/scheme';
import { checkHeaders } from '../net/header-rules';
import { UsageError } from '../net/usage-error';
import type { Key, SignIn } from './sign-in';

export interface TypedKey {
  /** Only for Basic authentication. */
  user?: string | undefined;
  secret: string;
}

export function giveKey(signIn: SignIn, name: string, scheme: KeyScheme, typed: TypedKey): void {
  const { live, keys } = signIn;
  const secret = secretOf(scheme, typed);
  const key = keyOf(scheme, secret);
  const [headerName] = key.header ?? [];
  if (headerName) checkHeaders([key.header!]);
  if (headerName && headerValue(live.userHeaders, headerName) !== undefined)
    throw new UsageError(
      `The ${headerName} header that you set beside the address wins. Remove it, and connect again.`,
    );
  if (headerName === 'Cookie' && live.pageOrigin && live.router.preferredRoute === 'direct')
    throw new UsageError(
      'A browser does not let a page set a cookie for another site. The companion’s relay does.',
    );

  live.recorder.redactor.learn(secret, scheme.type === 'http' ? 'credentials' : 'api_key');
  // A header holds one credential, so this one replaces any other that uses it.
  for (const [other, { header }] of keys)
    if (header && headerValue([header], headerName ?? '')) keys.delete(other);
  if (key.header && isAuthorization(key.header)) {
    signIn.attempt?.stop();
    signIn.grant = signIn.attempt = undefined;
  }
  keys.set(name, key);
}

function secretOf(scheme: KeyScheme, { user = '', secret }: TypedKey): string {
  if (scheme.type === 'http' && scheme.scheme.toLowerCase() === 'basic') {
    if (user === '' && secret === '') throw new UsageError('Enter a user name and a password.');
    if (user.includes(':'))
      throw new UsageError('Basic authentication does not allow a colon in the user name.');
    return toBase64(toBytes(`${user}:${secret}`));
  }
  const bare = (scheme.type === 'http' ? secret.replace(/^\s*bearer\s/i, '') : secret).trim();
  if (bare === '') throw new UsageError(`Enter the ${scheme.type === 'http' ? 'token' : 'key'}.`);
  return bare;
}

function keyOf(scheme: KeyScheme, secret: string): Key {
  if (scheme.type === 'http') {
    // The scheme's name is case-insensitive, but some servers accept only the capitalised spelling.
    const name = scheme.scheme.replace(/^[a-z]/, (letter) => letter.toUpperCase());
    return { header: ['Authorization', `${name} ${secret}`] };
  }
  if (scheme.place === 'query') return { parameter: [scheme.key, secret] };
  return { header: scheme.place === 'cookie' ? ['Cookie', `${scheme.key}=${secret}`] : [scheme.key, secret] };
}
