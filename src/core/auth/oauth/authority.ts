import type { GrantType } from '../../net/credentials/scheme';
import type { Attempt } from './attempt';
import { assertSecureTokenEndpoint, type AuthorizationServerMetadata } from './sdk';

/** An authorization server, and what to ask it for. */
export interface Authority {
  /** Its issuer; or its token endpoint, where a card names nothing else. */
  name: string;
  metadata: AuthorizationServerMetadata;
  refreshUrl?: string | undefined;
  /** The resource indicator. */
  resource?: string;
  /** What the server says that it needs, if its challenge does not. */
  scope: string | undefined;
}

/** For a server that publishes none. The SDK checks an issuer only where there is one. */
export const assumedMetadata = (
  endpoints: Partial<AuthorizationServerMetadata>,
): AuthorizationServerMetadata =>
  ({ response_types_supported: ['code'], ...endpoints }) as AuthorizationServerMetadata;

/** All at once and beforehand, since a code would expire while the user thought about its token endpoint. */
export async function allowEndpoints(
  attempt: Attempt,
  { metadata, refreshUrl }: Pick<Authority, 'metadata' | 'refreshUrl'>,
  grantType: GrantType,
): Promise<void> {
  const page = grantType === 'authorization_code' ? [metadata.authorization_endpoint ?? ''] : [];
  await attempt.allow([...page, metadata.token_endpoint, ...(refreshUrl ? [refreshUrl] : [])]);
  assertSecureTokenEndpoint(metadata.token_endpoint);
}
