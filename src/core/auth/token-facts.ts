import { decodeJwt } from 'jose';
import type { Grant } from './oauth/grant';

export interface TokenFacts {
  scopes: string[];
  /** In milliseconds since 1970. */
  expiresAt: number | undefined;
  canRenew: boolean;
  /** As JSON text, if the token is a JWT. They are read, not verified. */
  claims: string | undefined;
  idClaims: string | undefined;
}

function claimsOf(token: string | undefined): Record<string, unknown> | undefined {
  try {
    return decodeJwt(token ?? '');
  } catch {
    return undefined;
  }
}

const asText = (claims: object | undefined): string | undefined =>
  claims && JSON.stringify(claims, undefined, 2);

/** `grant` is absent for a token that the user pasted. */
export function tokenFacts(token: string, grant?: Grant): TokenFacts {
  const claims = claimsOf(token);
  // An answer that names no scope has granted the one that was asked for.
  const scope = grant?.tokens.scope ?? claims?.scope ?? claims?.scp ?? grant?.scope;
  return {
    scopes: [scope].flat().flatMap((part) => (typeof part === 'string' ? (part.match(/\S+/g) ?? []) : [])),
    expiresAt: typeof claims?.exp === 'number' ? claims.exp * 1000 : grant?.expiresAt,
    canRenew: grant?.canRenew ?? false,
    claims: asText(claims),
    idClaims: asText(claimsOf(grant?.tokens.id_token)),
  };
}
