/** Finds an MCP server's authorization server: https://modelcontextprotocol.io/specification/2026-07-28/basic/authorization */
import { isHttpError, type Exchange } from '../../model/exchanges/exchange';
import { asHttp } from '../../net/address';
import type { SignInAttempt, Outcome } from './attempt';
import { allowEndpoints, assumedMetadata, type AuthorizationServer } from './authorization-server';
import { describeChallenge, readChallenge } from './challenge';
import { Stopped, SignInError } from './errors';
import { NotFound } from './explain';
import {
  checkResourceAllowed,
  discoverAuthorizationServerMetadata,
  discoverOAuthProtectedResourceMetadata,
  type AuthorizationServerMetadata,
  type OAuthProtectedResourceMetadata,
} from './sdk';

type Resource = OAuthProtectedResourceMetadata;

export async function discover(attempt: SignInAttempt): Promise<AuthorizationServer> {
  const { signIn } = attempt;
  const { refusal, id: address } = signIn;
  attempt.report(
    refusal
      ? { name: 'Challenge', state: 'done', text: describeChallenge(refusal), row: refusal.lastRow }
      : { name: 'Challenge', state: 'skipped', text: 'The server has not asked for credentials.' },
  );
  signIn.metadataUrl = readChallenge(refusal).resourceMetadataUrl ?? signIn.metadataUrl;
  const resource = await attempt.step('Resource metadata', (tried) =>
    findResource(attempt, signIn.metadataUrl, tried),
  );
  const metadata = await attempt.step('Authorization server', async () => {
    const outcome = await findServer(attempt, resource);
    await allowEndpoints(attempt, { metadata: outcome.value });
    return outcome;
  });
  return {
    name: metadata.issuer ?? new URL(address).origin,
    metadata,
    resource: resource?.resource ?? address,
    scope: resource?.scopes_supported?.join(' '),
  };
}

async function findResource(
  attempt: SignInAttempt,
  resourceMetadataUrl: URL | undefined,
  tried: Exchange[],
): Promise<Outcome<Resource | undefined>> {
  const { id: address, live } = attempt.signIn;
  let resource: Resource;
  try {
    const fetchFn = attempt.fetcher.fetchFor('resource metadata');
    resource = await discoverOAuthProtectedResourceMetadata(
      asHttp(live.address),
      { resourceMetadataUrl },
      fetchFn,
    );
  } catch (error) {
    const last = tried.at(-1);
    const isAbsent = last && (!last.response || (isHttpError(last) && last.response.status < 500));
    if (resourceMetadataUrl || error instanceof Stopped || !isAbsent) throw error;
    // A page cannot tell a 404 without CORS headers from a document without them. It was a 404 if the next step works.
    if (!last.response && !(await hasOwnMetadata(attempt))) throw new NotFound();
    const text = 'None was found, so the server is taken as its own authorization server, as in 2025-03-26.';
    return { value: undefined, text, isSkipped: true };
  }
  // With a trailing slash, this matches the resource whether or not that has one.
  if (!checkResourceAllowed({ requestedResource: `${address}/`, configuredResource: resource.resource }))
    throw new SignInError(
      `It describes ${resource.resource}, which is not ${address}. A token for that resource must not be sent here. Connect to that address, or correct the server’s “resource”.`,
    );
  if (!resource.authorization_servers?.length) throw new SignInError('It names no authorization server.');
  return { value: resource, text: `${resource.resource} names ${resource.authorization_servers.join(', ')}` };
}

const metadataOf = ({ fetcher }: SignInAttempt, issuer: string) =>
  discoverAuthorizationServerMetadata(issuer, { fetchFn: fetcher.fetchFor('authorization server metadata') });

/** The trailing slash makes the SDK accept an issuer with or without one. */
const rootOf = ({ signIn }: SignInAttempt): string => new URL('/', signIn.id).href;

const hasOwnMetadata = (attempt: SignInAttempt): Promise<boolean> =>
  metadataOf(attempt, rootOf(attempt)).then(Boolean, () => false);

async function findServer(
  attempt: SignInAttempt,
  resource: Resource | undefined,
): Promise<Outcome<AuthorizationServerMetadata>> {
  const issuer = resource?.authorization_servers?.[0] ?? rootOf(attempt);
  await attempt.allow([issuer]);
  const metadata = await metadataOf(attempt, issuer);
  if (!metadata && resource)
    throw new NotFound(`${issuer} has metadata at none of the well-known addresses.`);
  if (!metadata) {
    const value = assumedMetadata({
      authorization_endpoint: `${issuer}authorize`,
      token_endpoint: `${issuer}token`,
      registration_endpoint: `${issuer}register`,
    });
    return {
      value,
      text: 'It has no metadata, so /authorize, /token and /register are assumed.',
      isSkipped: true,
    };
  }
  const { grantType } = attempt.options;
  if (grantType === 'authorization_code' && !metadata.code_challenge_methods_supported?.includes('S256'))
    throw new SignInError(
      'Its code_challenge_methods_supported lacks S256, and MCP forbids a client to go on without PKCE.',
    );
  return { value: metadata, text: metadata.issuer };
}
