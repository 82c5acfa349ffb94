/** The official SDK's auth functions. Whatever imports this is loaded on demand. */
import './no-eval';

export {
  assertSecureTokenEndpoint,
  checkResourceAllowed,
  ClientCredentialsProvider,
  computeScopeUnion,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  fetchToken,
  InsecureTokenEndpointError,
  isHttpsUrl,
  IssuerMismatchError,
  isStrictScopeSuperset,
  OAuthError,
  refreshAuthorization,
  registerClient,
  RegistrationRejectedError,
  startAuthorization,
  validateAuthorizationResponseIssuer,
} from '@modelcontextprotocol/client';
export type {
  AuthorizationServerMetadata,
  FetchLike,
  OAuthClientInformationMixed,
  OAuthProtectedResourceMetadata,
  OAuthTokens,
} from '@modelcontextprotocol/client';
