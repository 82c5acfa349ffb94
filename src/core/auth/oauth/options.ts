import type { GrantType } from '../../net/credentials/scheme';

/** How the user wants to sign in. Whatever is left out is discovered. */
export interface SignInOptions {
  /** The name of a scheme in an agent's card. Without it, MCP's discovery is used. */
  scheme?: string | undefined;
  grantType?: GrantType | undefined;
  clientId?: string | undefined;
  clientSecret?: string | undefined;
  /** The URL of a client metadata document. It is used as the client id if the authorization server supports that. */
  documentUrl?: string | undefined;
  scope?: string | undefined;
  redirectUri: string;
}

/** Wirelens's OAuth client metadata, for dynamic registration or a metadata document. */
export const clientMetadata = (
  redirectUri: string,
): { redirect_uris: string[] } & Record<string, unknown> => ({
  client_name: 'Wirelens',
  redirect_uris: [redirectUri],
  grant_types: ['authorization_code', 'refresh_token'],
  response_types: ['code'],
  token_endpoint_auth_method: 'none',
});
