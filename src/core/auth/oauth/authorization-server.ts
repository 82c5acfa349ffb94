import type { SignInAttempt } from './attempt';
import { assertSecureTokenEndpoint, type AuthorizationServerMetadata } from './sdk';

/** An authorization server, and what to ask it for. */
export interface AuthorizationServer {
  /** Its issuer or, if a card names none, its token endpoint. */
  name: string;
  metadata: AuthorizationServerMetadata;
  refreshUrl?: string | undefined;
  /** The resource indicator. */
  resource?: string;
  /** The scope to ask for if the challenge names none. */
  scope: string | undefined;
}

/** Metadata for a server that publishes none. It has no issuer, so the SDK checks none. */
export const assumedMetadata = (
  endpoints: Partial<AuthorizationServerMetadata>,
): AuthorizationServerMetadata =>
  ({ response_types_supported: ['code'], ...endpoints }) as AuthorizationServerMetadata;

/** Asks for consent to every endpoint in advance, since a code could expire while the user was deciding. */
export async function allowEndpoints(
  attempt: SignInAttempt,
  { metadata, refreshUrl }: Pick<AuthorizationServer, 'metadata' | 'refreshUrl'>,
): Promise<void> {
  const page =
    attempt.options.grantType === 'authorization_code' ? [metadata.authorization_endpoint ?? ''] : [];
  await attempt.allow([...page, metadata.token_endpoint, ...(refreshUrl ? [refreshUrl] : [])]);
  assertSecureTokenEndpoint(metadata.token_endpoint);
}
