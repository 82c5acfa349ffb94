import type { GrantType } from '../../net/credentials/scheme';

/** How the user wants to sign in. Whatever is absent is found out. */
export interface SignInOptions {
  /** One of an agent's card. Without it, the way is discovered as MCP says. */
  scheme?: string | undefined;
  grantType?: GrantType | undefined;
  clientId?: string | undefined;
  clientSecret?: string | undefined;
  /** Of a client metadata document, which serves as the client id where the authorization server takes one. */
  documentUrl?: string | undefined;
  scope?: string | undefined;
  redirectUri: string;
}

/** What Wirelens says of itself, when it registers or in a metadata document. */
export const clientMetadata = (
  redirectUri: string,
): { redirect_uris: string[] } & Record<string, unknown> => ({
  client_name: 'Wirelens',
  redirect_uris: [redirectUri],
  grant_types: ['authorization_code', 'refresh_token'],
  response_types: ['code'],
  token_endpoint_auth_method: 'none',
});
