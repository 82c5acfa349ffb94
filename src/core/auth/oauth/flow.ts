/** Signing in by OAuth, from discovery to a token. */
import { lacksScope } from '../../net/credentials/challenges';
import { isAuthorization } from '../../net/credentials/index';
import type { OAuthScheme } from '../../net/credentials/scheme';
import type { SignIn } from '../sign-in';
import { Attempt } from './attempt';
import type { Authority } from './authority';
import { authorize } from './authorize';
import { readChallenge } from './challenge';
import { identify } from './client';
import { declared } from './declared';
import { discover } from './discover';
import { SignInError } from './errors';
import { Grant } from './grant';
import type { SignInOptions } from './options';
import { computeScopeUnion } from './sdk';
import type { StepName } from './state';

/** Resolves to whether it worked. The checklist says why not. */
export async function signInByOAuth(
  signIn: SignIn,
  options: SignInOptions,
  way: OAuthScheme | undefined,
): Promise<boolean> {
  const { grantType = 'authorization_code', redirectUri } = options;
  const needsUser = grantType === 'authorization_code';
  const names: (StepName | false)[] = [
    !way && 'Challenge',
    !way && 'Resource metadata',
    'Authorization server',
    'Client id',
    needsUser && 'Authorization',
    'Token',
  ];
  signIn.attempt?.stop();
  const attempt = (signIn.attempt = new Attempt(
    signIn,
    names.filter((name) => name !== false),
  ));
  let authority: Authority | undefined;
  try {
    authority = await (way ? declared(attempt, way, grantType) : discover(attempt, grantType));
    const scope = scopeFor(signIn, authority, options, needsUser);
    const client = await identify(attempt, authority, options, scope);
    const grant = new Grant(attempt, authority, client, scope);
    await grant.obtain(
      needsUser ? await authorize(attempt, authority, client, redirectUri, scope) : undefined,
    );
    for (const [name, { header }] of signIn.keys)
      if (header && isAuthorization(header)) signIn.keys.delete(name);
    signIn.grant = grant;
    return true;
  } catch (error) {
    if (!(error instanceof SignInError)) throw error;
    // A server that was started again has forgotten its clients, and says so only to the user, on its own page.
    if (authority && signIn.clients.get(authority.name)?.registration) signIn.clients.delete(authority.name);
    return false;
  } finally {
    attempt.isRunning = false;
    signIn.announce();
  }
}

function scopeFor(
  { refusal, grant }: SignIn,
  authority: Authority,
  options: SignInOptions,
  needsUser: boolean,
): string | undefined {
  const challenged = readChallenge(refusal).scope;
  const earlier = grant?.authority.name === authority.name ? grant.scope : undefined;
  // A challenge may name only what is missing, so stepping up keeps what there was.
  if (refusal && lacksScope(refusal)) return computeScopeUnion(earlier, options.scope, challenged);
  if (options.scope) return computeScopeUnion(options.scope);
  const scope = computeScopeUnion(earlier, challenged ?? authority.scope);
  const offersRefresh = needsUser && authority.metadata.scopes_supported?.includes('offline_access');
  return scope && offersRefresh ? computeScopeUnion(scope, 'offline_access') : scope;
}
