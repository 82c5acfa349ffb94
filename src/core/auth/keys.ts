/** Credentials that the user has at hand: an API key, a password, a token. */
import { headerValue } from '../capture/headers';
import { toBase64, toBytes } from '../framing/bytes';
import { isAuthorization } from '../net/credentials/index';
import type { KeyScheme } from '../net/credentials/scheme';
import { checkHeaders } from '../net/header-rules';
import { UsageError } from '../net/usage-error';
import type { Key, SignIn } from './sign-in';

export interface TypedKey {
  /** For Basic alone. */
  user?: string | undefined;
  secret: string;
}

export function giveKey(signIn: SignIn, name: string, way: KeyScheme, typed: TypedKey): void {
  const { live, keys } = signIn;
  const secret = secretOf(way, typed);
  const key = keyOf(way, secret);
  const [headerName] = key.header ?? [];
  if (headerName) checkHeaders([key.header!]);
  if (headerName && headerValue(live.userHeaders, headerName) !== undefined)
    throw new UsageError(
      `The ${headerName} header that you set beside the address wins. Remove it, and connect again.`,
    );
  if (headerName === 'Cookie' && live.pageOrigin && (!live.router.relay || live.pins.route === 'direct'))
    throw new UsageError(
      'A browser does not let a page set a cookie for another site. The companion’s relay does.',
    );

  live.recorder.redactor.learn(secret, way.type === 'http' ? 'credentials' : 'api_key');
  // A header has room for one.
  for (const [other, { header }] of keys)
    if (header && headerValue([header], headerName ?? '')) keys.delete(other);
  if (key.header && isAuthorization(key.header)) {
    signIn.attempt?.stop();
    signIn.grant = signIn.attempt = undefined;
  }
  keys.set(name, key);
}

function secretOf(way: KeyScheme, { user = '', secret }: TypedKey): string {
  if (way.type === 'http' && way.scheme.toLowerCase() === 'basic') {
    if (user === '' && secret === '') throw new UsageError('Enter a user name and a password.');
    if (user.includes(':'))
      throw new UsageError('Basic authentication has no room for a colon in a user name.');
    return toBase64(toBytes(`${user}:${secret}`));
  }
  const bare = (way.type === 'http' ? secret.replace(/^\s*bearer\s/i, '') : secret).trim();
  if (bare === '') throw new UsageError(`Enter the ${way.type === 'http' ? 'token' : 'key'}.`);
  return bare;
}

function keyOf(way: KeyScheme, secret: string): Key {
  if (way.type === 'http') {
    // The name has no case, but some servers know only one spelling.
    const scheme = way.scheme.replace(/^[a-z]/, (letter) => letter.toUpperCase());
    return { header: ['Authorization', `${scheme} ${secret}`] };
  }
  if (way.place === 'query') return { parameter: [way.key, secret] };
  return { header: way.place === 'cookie' ? ['Cookie', `${way.key}=${secret}`] : [way.key, secret] };
}
