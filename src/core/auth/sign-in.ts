import { accessStatus, headerValue } from '../capture/headers';
import type { Header, ProtocolId } from '../capture/records';
import type { Exchange } from '../model/exchanges/exchange';
import type { LiveConnection } from '../net/client/live-connection';
import { wantsSignIn, hasOwnAuthorization, type Credentials } from '../net/credentials';
import type { Scheme } from '../net/credentials/scheme';
import type { HttpRequest } from '../net/ports';
import type { SignInAttempt } from './oauth/attempt';
import type { Grant } from './oauth/grant';
import type { Revocation } from './oauth/revocation';
import type { Client, OAuthState } from './oauth/state';

/** A credential that the user typed in, as it is sent. */
export interface Key {
  header?: Header;
  parameter?: Header;
}

/** The state of signing in to one server. It is kept only in memory, and outlives a connection that failed. */
export class SignIn implements Credentials, OAuthState {
  schemes: Scheme[] = [];
  protocol: ProtocolId | undefined;
  refusal: Exchange | undefined;
  /** The call that was refused before the last sign-in, which the user may want to send again. */
  refusedCall: Exchange | undefined;
  metadataUrl: URL | undefined;
  attempt: SignInAttempt | undefined;
  grant: Grant | undefined;
  /** Also those that a later sign-in has replaced, since their tokens are good until they are revoked. */
  readonly grants: Grant[] = [];
  /** By the names of their schemes. */
  readonly keys = new Map<string, Key>();
  readonly clients = new Map<string, Client>();
  readonly allowedOrigins: Set<string>;
  ownConnection: LiveConnection | undefined;
  /** Present if the grant is shared with other processes. */
  login: { renew(): Promise<void>; renewIfExpiring(): Promise<void> } | undefined;
  #isStopped = false;

  constructor(
    readonly id: string,
    public live: LiveConnection,
    readonly announce: () => void,
  ) {
    this.allowedOrigins = new Set([new URL(id).origin]);
  }

  get isSignedIn(): boolean {
    return this.grant !== undefined || this.keys.size > 0;
  }

  get headers(): Header[] {
    const token: Header[] = this.grant ? [['Authorization', this.grant.authorization]] : [];
    return [...[...this.keys.values()].flatMap(({ header }) => (header ? [header] : [])), ...token];
  }

  get parameters(): Header[] {
    return [...this.keys.values()].flatMap(({ parameter }) => (parameter ? [parameter] : []));
  }

  mayRenew(sent: HttpRequest, status: number): boolean {
    const { grant } = this;
    if (!grant || this.#isStopped) return false;
    if (this.#isOutdated(sent)) return status === 401;
    if (status !== 401) grant.noteAccepted(status);
    return status === 401 && grant.isWorthRenewing;
  }

  async renew(refused: HttpRequest): Promise<boolean> {
    if (!this.#isOutdated(refused) && !this.#isStopped) await (this.login ?? this.grant)?.renew();
    return this.grant !== undefined && this.#isOutdated(refused);
  }

  noteRefusal(live: LiveConnection, exchange: Exchange): void {
    if (!wantsSignIn(exchange) || hasOwnAuthorization(live)) return;
    this.live = live;
    this.refusal = exchange;
    if (accessStatus(exchange) === 401 && live.trusts(exchange.request.url))
      this.grant?.noteRefused(exchange);
    this.announce();
  }

  /** Called when the user has signed in, which settles the last refusal. */
  succeed(): void {
    const { call, operation } = this.refusal ?? {};
    // If the refused request was our own, as after a wrong key, the user's earlier call can still be sent again.
    if (!this.refusal || (operation && call?.method === operation.method)) this.refusedCall = this.refusal;
    this.refusal = undefined;
  }

  /** Stops signing in and renewing. Tokens can still be revoked. */
  stop(): void {
    this.#isStopped = true;
    this.attempt?.stop();
    this.ownConnection?.closeTransfers('signed out');
  }

  /** Resolves to the worst outcome among the grants, or to nothing if there is none. */
  async revoke(): Promise<Revocation | undefined> {
    const outcomes = await Promise.all(this.grants.map((grant) => grant.revoke()));
    const first = (wanted: Revocation['state']): Revocation | undefined =>
      outcomes.find(({ state }) => state === wanted);
    return first('failed') ?? first('skipped') ?? first('done');
  }

  /** Drops the secrets, since closed connections still refer to this object. */
  forget(): void {
    this.stop();
    this.ownConnection?.close();
    this.grants.length = 0;
    this.grant = this.attempt = undefined;
    this.keys.clear();
    this.clients.clear();
  }

  #isOutdated({ headers }: HttpRequest): boolean {
    return headerValue(headers, 'authorization') !== this.grant?.authorization;
  }
}
