import type { Attempt, Outcome } from './attempt';
import type { Authority } from './authority';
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

const PASSING_ERRORS = ['server_error', 'temporarily_unavailable'];

/** Tokens from an authorization server, and the means to get new ones. */
export class Grant {
  readonly #attempt: Attempt;
  readonly #client: Client;
  #renewal: Promise<void> | undefined;
  #isRenewed = false;
  /** The authorization server has refused to renew it, and would again. */
  #isSpent = false;
  #needsUser = false;
  tokens!: OAuthTokens;
  expiresAt: number | undefined;
  /** The server has accepted the present token. */
  hasWorked = false;

  constructor(
    attempt: Attempt,
    readonly authority: Authority,
    client: Client,
    /** As it was asked for. */
    readonly scope: string | undefined,
  ) {
    this.#attempt = attempt;
    this.#client = client;
  }

  get authorization(): string {
    return `Bearer ${this.tokens.access_token}`;
  }

  get canRenew(): boolean {
    return !this.#isSpent && (this.tokens.refresh_token !== undefined || !this.#needsUser);
  }

  /** If a renewed token is refused too, so would the next be. */
  get isWorthRenewing(): boolean {
    return this.canRenew && (this.hasWorked || !this.#isRenewed);
  }

  /** Without an authorization, the client asks in its own name. */
  obtain(authorization: Authorization | undefined): Promise<void> {
    this.#needsUser = authorization !== undefined;
    return this.#attempt.step('Token', async () => {
      if (!authorization) return this.#take(await this.#askAsClient());
      const options = { ...this.#options('redeem the code'), ...authorization };
      return this.#take(await exchangeAuthorization(this.authority.name, options));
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
    const tokens = await this.#askAgain().catch((error: unknown) => {
      this.#isSpent = error instanceof OAuthError && !PASSING_ERRORS.includes(error.code);
      throw error;
    });
    this.#isRenewed = true;
    this.hasWorked = false;
    return this.#take(tokens);
  }

  #askAgain(): Promise<OAuthTokens> {
    const { name, metadata, refreshUrl = metadata.token_endpoint } = this.authority;
    const refreshToken = this.tokens.refresh_token;
    if (refreshToken === undefined) return this.#askAsClient();
    const options = {
      ...this.#options('refresh the token'),
      metadata: { ...metadata, token_endpoint: refreshUrl },
    };
    return refreshAuthorization(name, { ...options, refreshToken });
  }

  #askAsClient(): Promise<OAuthTokens> {
    const { client_id: clientId, client_secret: clientSecret = '' } = this.#client.information;
    const { name } = this.authority;
    const provider = new ClientCredentialsProvider({ clientId, clientSecret, expectedIssuer: name });
    const { metadata, ...options } = this.#options('client credentials');
    return fetchToken(provider, name, {
      ...options,
      metadata: { ...metadata, issuer: name },
      scope: this.scope,
    });
  }

  #options(
    purpose: string,
  ): Pick<Parameters<typeof refreshAuthorization>[1], 'clientInformation' | 'resource' | 'fetchFn'> &
    Pick<Authority, 'metadata'> {
    const { metadata, resource } = this.authority;
    return {
      metadata,
      resource,
      clientInformation: this.#client.information,
      fetchFn: this.#attempt.fetcher.fetchFor(purpose),
    };
  }

  #take(tokens: OAuthTokens): Outcome<void> {
    if (tokens.token_type.toLowerCase() !== 'bearer')
      throw new SignInError(
        `The token is of the type “${tokens.token_type}”, and Wirelens uses bearer tokens alone.`,
      );
    if (!/^[\x21-\x7e]+$/.test(tokens.access_token))
      throw new SignInError('The access token is empty, or cannot go in a header.');
    const { redactor, clock } = this.#attempt.fetcher.live.recorder;
    redactor.learn(tokens.access_token, 'access_token');
    if (tokens.refresh_token) redactor.learn(tokens.refresh_token, 'refresh_token');
    // A refresh need not repeat the rest.
    this.tokens = { ...this.tokens, ...tokens };
    this.expiresAt = tokens.expires_in === undefined ? undefined : clock.now() + tokens.expires_in * 1000;
    return {
      value: undefined,
      text: `An access token, ${tokens.refresh_token ? 'with' : 'without'} a refresh token`,
    };
  }
}
