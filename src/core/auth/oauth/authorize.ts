/** The part of the code flow that the user does, in another tab. */
import { oneLine } from '../../model/phrases';
import { randomId } from '../../net/random-id';
import type { SignInAttempt } from './attempt';
import type { AuthorizationServer } from './authorization-server';
import { SignInError } from './errors';
import { startAuthorization, validateAuthorizationResponseIssuer } from './sdk';
import type { Client } from './state';

export interface Authorization {
  authorizationCode: string;
  codeVerifier: string;
  iss: string | undefined;
  redirectUri: string;
}

export function authorize(
  attempt: SignInAttempt,
  { name, metadata, resource }: AuthorizationServer,
  { information: clientInformation }: Client,
  scope: string | undefined,
): Promise<Authorization> {
  return attempt.step('Authorization', async () => {
    if (!crypto.subtle)
      throw new SignInError('PKCE needs a secure page. Open Wirelens over https, or on localhost.');
    const { redirectUri } = attempt.options;
    const state = randomId();
    const options = { metadata, clientInformation, redirectUrl: redirectUri, scope, state, resource };
    const { authorizationUrl, codeVerifier } = await startAuthorization(name, options);
    attempt.note('opening the sign-in page', authorizationUrl.href);

    const callback = await attempt.ask({ type: 'visit', url: authorizationUrl.href, state });
    const answer = new URL(callback).searchParams;
    const [authorizationCode, iss] = [answer.get('code'), answer.get('iss') ?? undefined];
    attempt.fetcher.live.recorder.redactor.learn(authorizationCode ?? '', 'code');
    attempt.note('back from the sign-in page', callback);
    // The issuer is checked first, since even an error must not be believed if it comes from another server.
    validateAuthorizationResponseIssuer({
      iss,
      expectedIssuer: metadata.issuer,
      issParameterSupported: metadata.authorization_response_iss_parameter_supported === true,
    });
    if (!authorizationCode) throw new SignInError(whyNoCode(answer));
    return {
      value: { authorizationCode, codeVerifier, iss, redirectUri },
      text: `A code came back for ${scope ? `the scope “${scope}”` : 'the default scope'}`,
    };
  });
}

function whyNoCode(answer: URLSearchParams): string {
  const words = [answer.get('error'), answer.get('error_description')].filter(Boolean).join(': ');
  return words
    ? `The authorization server said ${oneLine(words, 400)}`
    : 'The redirect has neither a code nor an error.';
}
