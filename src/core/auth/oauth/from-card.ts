/** Finds the authorization server that an agent's card declares. */
import { Json } from '../../json/json';
import type { OAuthScheme } from '../../net/credentials/scheme';
import type { SignInAttempt } from './attempt';
import { allowEndpoints, assumedMetadata, type AuthorizationServer } from './authorization-server';
import { SignInError } from './errors';
import { computeScopeUnion, type AuthorizationServerMetadata } from './sdk';

export function serverFromCard(attempt: SignInAttempt, scheme: OAuthScheme): Promise<AuthorizationServer> {
  const { grantType } = attempt.options;
  return attempt.step('Authorization server', async () => {
    const flow = scheme.type === 'oauth' ? scheme.flows[grantType] : undefined;
    if (scheme.type === 'oauth' && !flow)
      throw new SignInError(`The card does not offer ${grantType} for this scheme.`);
    const published =
      scheme.metadataUrl === undefined ? undefined : await fetchMetadata(attempt, scheme.metadataUrl);
    const metadata = assumedMetadata({
      ...published,
      ...(flow && { token_endpoint: flow.tokenUrl }),
      ...(flow?.authorizationUrl && { authorization_endpoint: flow.authorizationUrl }),
    });
    const name = published?.issuer ?? metadata.token_endpoint;
    const isOpenId = scheme.type === 'openid' && grantType === 'authorization_code';
    const scope = computeScopeUnion(isOpenId ? 'openid' : undefined, ...scheme.scopes);
    const value = { name, metadata, refreshUrl: flow?.refreshUrl, scope };
    await allowEndpoints(attempt, value);
    return { value, text: published ? name : `The card names ${name}` };
  });
}

async function fetchMetadata(
  attempt: SignInAttempt,
  url: string,
): Promise<Partial<AuthorizationServerMetadata>> {
  const response = await attempt.fetcher.fetchFor('authorization server metadata')(url);
  if (!response.ok) throw new Error(`${url} answered ${response.status}.`);
  const json = Json.parse(await response.text());
  const text = (key: string): string | undefined => json.get(key).string;
  const issuer = text('issuer');
  if (issuer === undefined || text('token_endpoint') === undefined)
    throw new SignInError(
      `${url} lacks an issuer or a token endpoint, so it is not an authorization server’s metadata.`,
    );
  if (url.replace(/\/\.well-known\/[\w-]+/, '').replace(/\/?(\?.*)?$/, '') !== issuer.replace(/\/$/, ''))
    throw new SignInError(
      `The metadata names the issuer “${issuer}”, and ${url} is not that issuer’s well-known address.`,
    );
  return {
    issuer,
    authorization_endpoint: text('authorization_endpoint'),
    token_endpoint: text('token_endpoint'),
    registration_endpoint: text('registration_endpoint'),
    scopes_supported: json.get('scopes_supported').strings,
    token_endpoint_auth_methods_supported: json.get('token_endpoint_auth_methods_supported').strings,
    client_id_metadata_document_supported: json.get('client_id_metadata_document_supported').value === true,
    authorization_response_iss_parameter_supported:
      json.get('authorization_response_iss_parameter_supported').value === true,
  };
}
