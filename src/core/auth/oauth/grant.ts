import type { SignInAttempt, Outcome } from './attempt';
import type { AuthorizationServer } from './authorization-server';
import type { Authorization } from './authorize';
import { SignInError } from './errors';
import {
  ClientCredentialsProvider,
  exchangeAuthorization,
  fetchToken,
  OAuthError,
  refreshAuthorization,
  type OAuthTokens,
} from './sdk';
import type { Client } from './state';

const TRANSIENT_ERRORS = ['server_error', 'temporarily_unavailable'];

/** Tokens from an authorization server, and the means to get new ones. */
export class Grant {
  readonly #attempt: SignInAttempt;
  readonly #client: Client;
  #renewal: Promise<void> | undefined;
  #isRenewed = false;
  /** The authorization server has refused a renewal, and would refuse the next. */
  #isRefused = false;
  #needsUser = false;
  tokens!: OAuthTokens;
  expiresAt: number | undefined;
  /** The server has accepted the present token. */
  hasWorked = false;

  constructor(
    attempt: SignInAttempt,
    readonly server: AuthorizationServer,
    client: Client,
    /** The scope that was asked for, which may differ from the one granted. */
    readonly scope: string | undefined,
  ) {
    this.#attempt = attempt;
    this.#client = client;
  }

  get authorization(): string {
    return `Bearer ${this.tokens.access_token}`;
  }

  get canRenew(): boolean {
    return !this.#isRefused && (this.tokens.refresh_token !== undefined || !this.#needsUser);
  }

  /** If a renewed token is refused too, so would the next be. */
  get isWorthRenewing(): boolean {
    return this.canRenew && (this.hasWorked || !this.#isRenewed);
  }

  /** Gets the first token: by redeeming the code or, without one, by the client credentials grant. */
  obtain(authorization: Authorization | undefined): Promise<void> {
    this.#needsUser = authorization !== undefined;
    return this.#attempt.step('Token', async () => {
      if (!authorization) return this.#store(await this.#requestByClientCredentials());
      const options = { ...this.#options('redeem the code'), ...authorization };
      return this.#store(await exchangeAuthorization(this.server.name, options));
    });
  }

  /** Requests that are refused together share one renewal, since a refresh token may be good only once. */
  renew(): Promise<void> {
    return (this.#renewal ??= this.#attempt
      .step('Refresh', () => this.#refresh())
      // The checklist says why, and the request ends with its 401.
      .catch(() => {})
      .finally(() => (this.#renewal = undefined)));
  }

  async #refresh(): Promise<Outcome<void>> {
    const tokens = await this.#requestRenewal().catch((error: unknown) => {
      this.#isRefused = error instanceof OAuthError && !TRANSIENT_ERRORS.includes(error.code);
      throw error;
    });
    this.#isRenewed = true;
    this.hasWorked = false;
    return this.#store(tokens);
  }

  #requestRenewal(): Promise<OAuthTokens> {
    const { name, metadata, refreshUrl = metadata.token_endpoint } = this.server;
    const refreshToken = this.tokens.refresh_token;
    if (refreshToken === undefined) return this.#requestByClientCredentials();
    const options = { ...this.#options('refresh the token'), refreshToken };
    return refreshAuthorization(name, { ...options, metadata: { ...metadata, token_endpoint: refreshUrl } });
  }

  #requestByClientCredentials(): Promise<OAuthTokens> {
    const { client_id: clientId, client_secret: clientSecret = '' } = this.#client.information;
    const { name } = this.server;
    const provider = new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer: name });
    const { metadata, ...options } = this.#options('client credentials');
    return fetchToken(provider, name, {
      ...options,
      metadata: { ...metadata, issuer: name },
      scope: this.scope,
    });
  }

  #options(purpose: string) {
    const { metadata, resource } = this.server;
    return {
      metadata,
      resource,
      clientInformation: this.#client.information,
      fetchFn: this.#attempt.fetcher.fetchFor(purpose),
    };
  }

  #store(tokens: OAuthTokens): Outcome<void> {
    if (tokens.token_type.toLowerCase() !== 'bearer')
      throw new SignInError(
        `The token is of the type “${tokens.token_type}”, and Wirelens supports only bearer tokens.`,
      );
    if (!/^[\x21-\x7e]+$/.test(tokens.access_token))
      throw new SignInError('The access token is empty, or cannot go in a header.');
    const { redactor, clock } = this.#attempt.fetcher.live.recorder;
    redactor.learn(tokens.access_token, 'access_token');
    if (tokens.refresh_token) redactor.learn(tokens.refresh_token, 'refresh_token');
    // A refresh response may leave out what has not changed, such as the refresh token.
    this.tokens = { ...this.tokens, ...tokens };
    this.expiresAt = tokens.expires_in === undefined ? undefined : clock.now() + tokens.expires_in * 1000;
    return {
      value: undefined,
      text: `An access token, ${tokens.refresh_token ? 'with' : 'without'} a refresh token`,
    };
  }
}
