import type { TypedKey } from '../../auth/keys';
import type { LoginStore } from '../../auth/login';
import type { SavedGrant } from '../../auth/oauth/grant';
import type { SignInOptions } from '../../auth/oauth/options';
import type { Revocation } from '../../auth/oauth/revocation';
import { signInIdOf } from '../../auth/sign-in-id';
import { SignIn } from '../../auth/sign-in';
import type { SignInView } from '../../auth/sign-in-view';
import { channelOf } from '../../net/address';
import { LiveConnection } from '../../net/client/live-connection';
import { hasOwnAuthorization } from '../../net/credentials';
import { oauthOf, type Scheme } from '../../net/credentials/scheme';
import { UsageError } from '../../net/usage-error';
import { loadCatalog, type EngineContext, type ActiveConnection } from '../context';

/** A sign-in's id is found in its connection's view, or in the result of a failed `connect`. */
export interface SignInApi {
  signInView(id: string): Promise<SignInView | null>;
  /** Runs OAuth, pausing whenever the view has a question. Resolves to whether it worked. */
  signIn(id: string, options: SignInOptions): Promise<boolean>;
  /** Agrees to the origins that the view's question names. */
  consent(id: string): void;
  /** Takes the URL that the authorization server redirected to. Returns whether a sign-in was waiting for it. */
  finishSignIn(callback: string): boolean;
  stopSignIn(id: string): void;
  /** Sets the credential for an API key or HTTP scheme of an agent's card. */
  giveKey(id: string, scheme: string, key: TypedKey): Promise<void>;
  bearerToken(id: string): Promise<string | undefined>;
  /**
   * Closes the connections that use it, revokes its tokens, and forgets them with its keys, clients and consents.
   * Resolves to what came of revoking, if OAuth gave it any token.
   */
  signOut(id: string): Promise<Revocation | undefined>;
  /** Whether the server has refused a request for want of credentials or a scope. */
  wantsSignIn(id: string): boolean;
  savedGrant(id: string): SavedGrant | undefined;
  /** Has the connections that are then opened to that server use a stored grant, and renew it in its store. */
  attachLogin(id: string, store: LoginStore): Promise<void>;
  /** Revokes stored grants, without a word to the server itself. */
  revokeLogin(id: string, grants: SavedGrant[]): Promise<Revocation | undefined>;
}

/** Gives a new connection the credentials that the user already has for its server. */
export function attachSignIn(
  { signIns, logins, changes }: EngineContext,
  live: LiveConnection,
): SignIn | undefined {
  if (channelOf(live.address) === 'stdio') return undefined;
  const id = signInIdOf(live.address);
  const signIn = signIns.get(id) ?? new SignIn(id, live, () => changes.announce());
  if (!signIns.has(id)) logins.get(id)?.(signIn);
  signIns.set(id, signIn);
  signIn.live = live;
  signIn.refusal = undefined;
  live.onResponse = (exchange) => signIn.noteRefusal(live, exchange);
  return (live.credentials = signIn);
}

export function signInApi(
  context: EngineContext,
  disconnect: (connection: string) => Promise<void>,
): SignInApi {
  const { signIns, active, changes } = context;
  const usersOf = (signIn: SignIn): ActiveConnection[] =>
    [...active.values()].filter(({ live }) => live.credentials === signIn);

  function find(id: string): SignIn {
    const signIn = signIns.get(id);
    if (!signIn) throw new UsageError('Connect to the server first.');
    return signIn;
  }

  function schemeOf({ schemes }: SignIn, name: string): Exclude<Scheme, { type: 'unsupported' }> {
    const scheme = schemes.find((candidate) => candidate.name === name);
    if (!scheme) throw new UsageError(`The card declares no scheme “${name}”.`);
    if (scheme.type === 'unsupported') throw new UsageError(scheme.reason);
    return scheme;
  }

  function succeed(signIn: SignIn): void {
    signIn.succeed();
    for (const entry of usersOf(signIn)) {
      if (entry.live.connection.phase === 'connected')
        loadCatalog(context, entry, entry.driver?.onSignedIn());
      else void entry.recovery?.ensureConnected('you signed in');
    }
    changes.announce();
  }

  return {
    async signInView(id) {
      const { signInView } = await import('../../auth/sign-in-view');
      return signIns.has(id) ? signInView(find(id)) : null;
    },

    async signIn(id, options) {
      const { signInByOAuth } = await import('../../auth/oauth/flow');
      const signIn = find(id);
      if (hasOwnAuthorization(signIn.live))
        throw new UsageError('Your own Authorization header wins over OAuth. Remove it, and connect again.');
      const scheme = options.scheme === undefined ? undefined : schemeOf(signIn, options.scheme);
      const oauth = scheme && oauthOf(scheme);
      if (scheme && !oauth) throw new UsageError(`“${scheme.name}” is not an OAuth scheme.`);
      const hasWorked = await signInByOAuth(signIn, options, oauth);
      if (hasWorked) succeed(signIn);
      return hasWorked;
    },

    consent(id) {
      const { attempt } = find(id);
      if (attempt?.question?.type === 'consent') attempt.answer();
    },

    finishSignIn(callback) {
      const state = URL.canParse(callback) && new URL(callback).searchParams.get('state');
      const { attempt } =
        [...signIns.values()].find(
          ({ attempt }) => attempt?.question?.type === 'visit' && attempt.question.state === state,
        ) ?? {};
      attempt?.answer(callback);
      return attempt !== undefined;
    },

    stopSignIn: (id) => signIns.get(id)?.attempt?.stop(),

    async giveKey(id, name, key) {
      const { giveKey } = await import('../../auth/keys');
      const signIn = find(id);
      const scheme = schemeOf(signIn, name);
      if ('scopes' in scheme) throw new UsageError(`“${name}” gets its token from an authorization server.`);
      giveKey(signIn, name, scheme, key);
      succeed(signIn);
    },

    bearerToken: async (id) => (await import('../../auth/sign-in-view')).bearerTokenOf(find(id)),

    wantsSignIn: (id) => signIns.get(id)?.refusal !== undefined,
    savedGrant: (id) => find(id).grant?.saved,

    async attachLogin(id, store) {
      const { attachLogin } = await import('../../auth/login');
      context.logins.set(id, (signIn) => attachLogin(signIn, store));
    },

    async revokeLogin(id, grants) {
      const { restoreGrant } = await import('../../auth/login');
      const live = new LiveConnection(context.recorder, new URL(id), {
        headers: [],
        pins: {},
        route: 'direct',
      });
      const signIn = new SignIn(id, live, () => changes.announce());
      for (const grant of grants) restoreGrant(signIn, grant);
      return signIn.revoke().finally(() => signIn.forget());
    },

    async signOut(id) {
      const signIn = find(id);
      signIns.delete(id);
      signIn.stop();
      // A cancel that is under way, and the end of a session, still need the token.
      const closing = usersOf(signIn).map(({ live }) => disconnect(live.connection.id));
      changes.announce();
      try {
        await Promise.allSettled(closing);
        return await signIn.revoke();
      } finally {
        signIn.forget();
      }
    },
  };
}
