/** Which client we are to an authorization server, in the order that MCP prefers. */
import { isLoopback } from '../../net/address';
import type { Attempt, Outcome } from './attempt';
import type { Authority } from './authority';
import { SignInError } from './errors';
import { clientMetadata, type SignInOptions } from './options';
import { isHttpsUrl, isStrictScopeSuperset, registerClient } from './sdk';
import type { Client } from './state';

const ASK = { wantsClient: true };

export function identify(
  attempt: Attempt,
  authority: Authority,
  options: SignInOptions,
  scope: string | undefined,
): Promise<Client> {
  return attempt.step('Client id', async () => {
    const outcome =
      given(attempt, authority, options) ?? (await registered(attempt, authority, options, scope));
    attempt.signIn.clients.set(authority.name, outcome.value);
    return outcome;
  });
}

function given(
  attempt: Attempt,
  { name, metadata }: Authority,
  options: SignInOptions,
): Outcome<Client> | undefined {
  const { clientId, clientSecret, documentUrl, grantType } = options;
  if (grantType === 'client_credentials' && !(clientId && clientSecret))
    throw new SignInError('Client credentials need a client id and its secret.', ASK);
  if (clientId) {
    const [other] =
      [...attempt.signIn.clients].find(
        ([issuer, { information }]) => issuer !== name && information.client_id === clientId,
      ) ?? [];
    if (other)
      throw new SignInError(
        `That client id was for ${other}, and the server now names ${name}. Enter one for it, or sign out first.`,
        ASK,
      );
    if (clientSecret) attempt.fetcher.live.recorder.redactor.learn(clientSecret, 'client_secret');
    return {
      value: { information: { client_id: clientId, client_secret: clientSecret || undefined } },
      text: `${clientId}, as you gave it`,
    };
  }
  if (documentUrl && !isHttpsUrl(documentUrl))
    throw new SignInError('A client metadata document needs an https address with a path.', ASK);
  if (!documentUrl || !metadata.client_id_metadata_document_supported) return undefined;
  return { value: { information: { client_id: documentUrl } }, text: `${documentUrl}, a metadata document` };
}

async function registered(
  attempt: Attempt,
  { name, metadata }: Authority,
  { redirectUri }: SignInOptions,
  scope: string | undefined,
): Promise<Outcome<Client>> {
  const known = attempt.signIn.clients.get(name);
  if (known?.registration && !isStrictScopeSuperset(scope, known.registration.scope))
    return { value: known, text: `${known.information.client_id}, as registered before` };
  if (!metadata.registration_endpoint) {
    const orDocument = metadata.client_id_metadata_document_supported
      ? ', or the address of a metadata document'
      : '';
    throw new SignInError(
      `The server does not register clients. Register the redirect URI with it, and enter the client id${orDocument}.`,
      ASK,
    );
  }
  const methods = metadata.token_endpoint_auth_methods_supported ?? [];
  const information = await registerClient(name, {
    metadata,
    scope,
    fetchFn: attempt.fetcher.fetchFor('client registration'),
    clientMetadata: {
      ...clientMetadata(redirectUri),
      application_type: isLoopback(new URL(redirectUri)) ? 'native' : 'web',
      token_endpoint_auth_method: AUTH_METHODS.find((method) => methods.includes(method)) ?? 'none',
    },
  });
  return {
    value: { information, registration: { scope } },
    text: `${information.client_id}, registered just now`,
  };
}

/** A page can keep no secret, so it asks for none where it may. The Python SDK offers Basic, and then misses the id in the body. */
const AUTH_METHODS = ['none', 'client_secret_post', 'client_secret_basic'];
