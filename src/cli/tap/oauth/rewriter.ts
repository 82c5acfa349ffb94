/**
 * An OAuth client signs in only for the address that it was given, which is the tap's, while the server takes only
 * tokens for its own. So the client is told that the tap is the resource, and is sent to the authorization server by
 * way of the tap's own endpoints, which put the real resource back. This file rewrites the documents that say so.
 */
import { createHash } from 'node:crypto';
import { headerValue } from '../../../core/capture/headers';
import { Json } from '../../../core/json/json';
import { asObject } from '../../../core/json/values';
import { httpUrl, isLocalNetwork, isLoopback, isUnspecified, originOf } from '../../../core/net/address';
import { editHead, type MessageHead } from '../http-reader';
import type { FrameRewriter } from '../forward/flow';
import type { TapLog } from '../log';
import type { TappedRequest } from '../log-decoder';

/** The tap answers these itself. RFC 8414 puts the well-known part before an issuer's path. */
export const OWN_PATH = '/.wirelens/oauth';
export const OWN_TARGET = /^(\/\.well-known\/[\w-]+)?\/\.wirelens\/oauth\//;

/** The members of metadata that the tap stands in for, by the last part of its own path for each. */
export const ENDPOINTS = {
  authorize: 'authorization_endpoint',
  token: 'token_endpoint',
  register: 'registration_endpoint',
  revoke: 'revocation_endpoint',
};

/** With these a client would go round the tap, or sign the tap's address into a proof. */
const BYPASSES =
  /^(pushed_authorization_request_endpoint|device_authorization_endpoint|mtls_endpoint_aliases|signed_metadata|dpop_signing_alg_values_supported)$/;
/** The id of a server that is its own authorization server, as in 2025-03-26. */
const SELF = 'self';
const ORIGIN = /^\w+:\/\/[^/?#]*/;
export const MAX_DOCUMENT_BYTES = 1 << 20;

const bare = (address = ''): string => address.replace(/\/$/, '');

/** Through the tap, a client can no longer see that an address is unencrypted, or that it is on this machine. */
export function whyNotDialled(address: string, server: URL): string | undefined {
  const url = httpUrl(address);
  if (url?.origin === originOf(server.href)) return undefined;
  if (url && (isLoopback(url) || isUnspecified(url)))
    return isLocalNetwork(server) || isUnspecified(server)
      ? undefined
      : `${address} is on this machine, and the server that names it is not`;
  return url?.protocol === 'https:' ? undefined : `${address} is not an https address`;
}

/** In every method, `tap` is the origin by which the client knows the tap. */
export class OAuthRewriter {
  /** The authorization servers that the server has named, by the id in the tap's paths. No other is ever dialled. */
  readonly issuers = new Map<string, string>();
  /** The latest that a challenge named. */
  metadataUrl: URL | undefined;
  readonly #origin: string;
  /** As the server spells it, since an audience is compared as text. */
  #resource: string | undefined;

  constructor(
    readonly server: URL,
    readonly log: TapLog,
  ) {
    this.#origin = originOf(server.href);
    this.issuers.set(SELF, this.#origin);
  }

  /** Returns the same head, unless it has a challenge that names resource metadata. */
  challenge(head: MessageHead, tap: string): MessageHead {
    if (!headerValue(head.headers, 'www-authenticate')) return head;
    const rewrite = (address: string): string => {
      const url = httpUrl(address, this.server.href);
      if (!url || url.origin === tap || !this.#standsInFor(url.href)) return address;
      this.metadataUrl = url;
      if (!ORIGIN.test(address)) return address;
      const given = tap + (url.origin === this.#origin ? url.pathname + url.search : `${OWN_PATH}/resource`);
      this.note('challenge', [`resource_metadata ${address} became ${given}`]);
      return given;
    };
    return editHead(head, ([name, value]) =>
      /^www-authenticate$/i.test(name)
        ? value.replace(/(?<=\bresource_metadata="?)[^\s",]+/i, rewrite)
        : value,
    );
  }

  /** For a response that may be resource metadata, or the metadata of a server that is its own issuer. */
  frameRewriter({ method, url }: TappedRequest, status: number, tap: string): FrameRewriter | undefined {
    if (method !== 'GET' || status !== 200) return undefined;
    const path = url.replace(ORIGIN, '').split('?')[0]!;
    const isResource =
      path.includes('/.well-known/oauth-protected-resource') ||
      (this.metadataUrl?.origin === this.#origin && this.metadataUrl.pathname === path);
    if (!isResource && !/^\/\.well-known\/(oauth-authorization-server|openid-configuration)$/.test(path))
      return undefined;
    return {
      maxFrameBytes: MAX_DOCUMENT_BYTES,
      rewrite: ({ bytes }) => {
        const json = Json.tryParse(bytes.toString());
        const changed = json && (isResource ? this.resource(json, tap) : this.#ownMetadata(json, tap));
        return changed ? Buffer.from(changed) : bytes;
      },
    };
  }

  /** Takes note of what resource metadata names. Returns whether it describes the tapped server. */
  learn(document: Json): boolean {
    const resource = document.get('resource').string;
    if (httpUrl(resource ?? '')?.origin !== this.#origin) return false;
    this.#resource = resource;
    for (const issuer of document.get('authorization_servers').strings)
      this.issuers.set(idOf(issuer), issuer);
    return true;
  }

  /** Returns nothing if the document is to stay as it is. */
  resource(document: Json, tap: string): string | undefined {
    const resource = document.get('resource').string;
    if (resource === undefined || !document.plain || ORIGIN.exec(resource)?.[0] === tap) return undefined;
    if (!this.learn(document)) {
      // Rewriting it would get the server a token for another, which the client's own check is there to prevent.
      const text = `The resource metadata describes ${resource}, which is not at ${this.#origin}, so it was left as it is. If that is the same server, tap it by that address.`;
      this.warn(text);
      return undefined;
    }
    const issuers = document.get('authorization_servers').strings;
    const given = issuers.map((issuer) => (this.#standsInFor(issuer) ? issuerAt(tap, idOf(issuer)) : issuer));
    return this.#changed('resource metadata', document, {
      resource: resource.replace(ORIGIN, tap),
      ...(given.length > 0 && { authorization_servers: given }),
      signed_metadata: undefined,
    });
  }

  metadata(document: Json, id: string, tap: string): string {
    const changes: Record<string, unknown> = {};
    // An issuer that is not the one asked for stays, for the client to judge.
    if (this.isIssuer(document, id)) changes.issuer = issuerAt(tap, id);
    for (const [path, name] of Object.entries(ENDPOINTS))
      if (document.get(name).string) changes[name] = `${tap}${OWN_PATH}/${id}/${path}`;
    for (const name of document.keys) if (BYPASSES.test(name)) changes[name] = undefined;
    // A client's hosted document cannot list the tap's callback, but a registration can.
    if (this.needsCallback(document, id) && changes.registration_endpoint)
      changes.client_id_metadata_document_supported = undefined;
    return this.#changed('authorization server metadata', document, changes);
  }

  isIssuer(metadata: Json, id: string): boolean {
    return bare(metadata.get('issuer').string) === bare(this.issuers.get(id));
  }

  /** Such a server names itself in its redirect, where the client expects the tap. */
  needsCallback(metadata: Json, id: string): boolean {
    return (
      metadata.get('authorization_response_iss_parameter_supported').value === true &&
      this.isIssuer(metadata, id)
    );
  }

  /** The resource that the client means by one at the tap. Any other stays. */
  realResource(asked: string, tap: string): string {
    if (ORIGIN.exec(asked)?.[0] !== tap) return asked;
    const real = asked.replace(ORIGIN, this.#origin);
    const isDescribed = this.#resource !== undefined && bare(httpUrl(this.#resource)?.href) === bare(real);
    return isDescribed ? this.#resource! : real;
  }

  note(what: string, changes: string[]): void {
    if (changes.length > 0) this.log.note(`${what} rewritten`, `${changes.join('; ')}.`);
  }

  warn(text: string): void {
    this.log.note('the client may not sign in', text);
  }

  /** An address that the tap may not dial is left for the client to judge, as it would directly. */
  #standsInFor(address: string): boolean {
    const obstacle = whyNotDialled(address, this.server);
    if (!obstacle) return true;
    const text = `${obstacle}, so it was left as it is, and the client goes there itself. If its token is then refused, give the tap one with --header.`;
    this.warn(text);
    return false;
  }

  #ownMetadata(document: Json, tap: string): string | undefined {
    return document.plain && this.isIssuer(document, SELF) ? this.metadata(document, SELF, tap) : undefined;
  }

  /** A change to `undefined` leaves the member out. */
  #changed(what: string, document: Json, changes: Record<string, unknown>): string {
    const shown = (value: unknown): string => [value].flat().join(', ');
    const said = Object.entries(changes).flatMap(([name, value]) => {
      const before = document.get(name);
      if (!before.exists || shown(before.value) === shown(value)) return [];
      return value === undefined
        ? `${name} was left out`
        : `${name} ${shown(before.value)} became ${shown(value)}`;
    });
    this.note(what, said);
    return JSON.stringify({ ...asObject(document.value), ...changes });
  }
}

/** It differs for each real issuer, since a client keeps its secrets by issuer. It is the same in every run. */
const idOf = (issuer: string): string => createHash('sha256').update(issuer).digest('hex').slice(0, 16);

export const issuerAt = (tap: string, id: string): string => (id === SELF ? tap : `${tap}${OWN_PATH}/${id}`);
