/** Signing in by OAuth, from discovery to a token. */
import { lacksScope, isAuthorization } from '../../net/credentials/index';
import type { OAuthScheme } from '../../net/credentials/scheme';
import type { SignIn } from '../sign-in';
import { SignInAttempt } from './attempt';
import type { AuthorizationServer } from './authority';
import { authorize } from './authorize';
import { readChallenge } from './challenge';
import { chooseClient } from './client';
import { declaredAuthority } from './declared';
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
  scheme: OAuthScheme | undefined,
): Promise<boolean> {
  const { grantType = 'authorization_code', redirectUri } = options;
  const needsUser = grantType === 'authorization_code';
  const names: (StepName | false)[] = [
    !scheme && 'Challenge',
    !scheme && 'Resource metadata',
    'Authorization server',
    'Client id',
    needsUser && 'Authorization',
    'Token',
  ];
  signIn.attempt?.stop();
  const steps = names.filter((name) => name !== false);
  const attempt = (signIn.attempt = new SignInAttempt(signIn, steps));
  let authority: AuthorizationServer | undefined;
  try {
    authority = await (scheme ? declaredAuthority(attempt, scheme, grantType) : discover(attempt, grantType));
    const scope = scopeFor(signIn, authority, options, needsUser);
    const client = await chooseClient(attempt, authority, options, scope);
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
    // A restarted server may have forgotten our registration, and says so only on its sign-in page. So register again
    // next time.
    if (authority && signIn.clients.get(authority.name)?.registration) signIn.clients.delete(authority.name);
    return false;
  } finally {
    attempt.isRunning = false;
    signIn.announce();
  }
}

function scopeFor(
  { refusal, grant }: SignIn,
  authority: AuthorizationServer,
  options: SignInOptions,
  needsUser: boolean,
): string | undefined {
  const challenged = readChallenge(refusal).scope;
  const earlier = grant?.authority.name === authority.name ? grant.scope : undefined;
  // A challenge may name only the missing scope, so stepping up keeps the earlier ones.
  if (refusal && lacksScope(refusal)) return computeScopeUnion(earlier, options.scope, challenged);
  if (options.scope) return computeScopeUnion(options.scope);
  const scope = computeScopeUnion(earlier, challenged ?? authority.scope);
  const offersRefresh = needsUser && authority.metadata.scopes_supported?.includes('offline_access');
  return scope && offersRefresh ? computeScopeUnion(scope, 'offline_access') : scope;
}
