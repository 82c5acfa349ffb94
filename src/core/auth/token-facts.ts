import { decodeJwt } from 'jose';
import type { Grant } from './oauth/grant';

export type Claims = Record<string, unknown>;

export interface TokenFacts {
  scopes: string[];
  /** In milliseconds since 1970. */
  expiresAt: number | undefined;
  canRenew: boolean;
  /** If the token is a JWT. They are read, not verified. */
  claims: Claims | undefined;
  idClaims: Claims | undefined;
}

function claimsOf(token: string | undefined): Claims | undefined {
  try {
    return decodeJwt(token ?? '');
  } catch {
    return undefined;
  }
}

/** `grant` is absent for a token that the user pasted. */
export function tokenFacts(token: string, grant?: Grant): TokenFacts {
  const claims = claimsOf(token);
  // An answer that names no scope has granted the one that was asked for.
  const scope = grant?.tokens.scope ?? claims?.scope ?? claims?.scp ?? grant?.scope;
  return {
    scopes: [scope].flat().flatMap((part) => (typeof part === 'string' ? (part.match(/\S+/g) ?? []) : [])),
    expiresAt: typeof claims?.exp === 'number' ? claims.exp * 1000 : grant?.expiresAt,
    canRenew: grant?.canRenew ?? false,
    claims,
    idClaims: claimsOf(grant?.tokens.id_token),
  };
}
