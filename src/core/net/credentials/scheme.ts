/** A way to sign in that an agent's card declares. Its addresses are the server's word, and unchecked. */
export type Scheme = { name: string; description: string | undefined; isRequired: boolean } & SchemeDetails;

export type SchemeDetails = KeyScheme | OAuthScheme | { type: 'unsupported'; reason: string };

/** The user has the credential at hand. */
export type KeyScheme =
  | { type: 'api-key'; place: 'header' | 'query' | 'cookie'; key: string }
  | { type: 'http'; scheme: string };

export type GrantType = 'authorization_code' | 'client_credentials';

export interface Flow {
  authorizationUrl: string | undefined;
  tokenUrl: string;
  refreshUrl: string | undefined;
}

/** The credential comes from an authorization server. */
export type OAuthScheme = { scopes: string[] } & (
  | { type: 'oauth'; flows: Partial<Record<GrantType, Flow>>; metadataUrl: string | undefined }
  | { type: 'openid'; metadataUrl: string }
);
