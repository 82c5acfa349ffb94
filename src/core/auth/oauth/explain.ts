/** Puts whatever made a step fail into words for the user. */
import { ZodError } from 'zod';
import { isSuccess, statusLine, type Exchange } from '../../model/exchanges/exchange';
import { inParentheses } from '../../model/exchanges/unanswered';
import { oneLine } from '../../model/phrases';
import type { LiveConnection } from '../../net/client/live-connection';
import { COMPANION_ADVICE } from '../../net/diagnosis/no-response';
import { isListening, Probes } from '../../net/transport/probes';
import { SignInError } from './errors';
import {
  InsecureTokenEndpointError,
  IssuerMismatchError,
  OAuthError,
  RegistrationRejectedError,
} from './sdk';

/** No address had the document. If one of them never answered, that is reported as the likelier cause. */
export class NotFound extends Error {}

export async function explain(
  error: unknown,
  exchanges: Exchange[],
  live: LiveConnection,
): Promise<SignInError> {
  if (error instanceof SignInError) return error;
  const last = exchanges.at(-1);
  const unanswered = (error instanceof NotFound ? exchanges : exchanges.slice(-1)).find(isUnanswered);
  if (unanswered) return explainNoAnswer(unanswered, live);
  if (error instanceof NotFound) return new SignInError(error.message);
  if (error instanceof IssuerMismatchError) return explainIssuer(error);
  if (error instanceof InsecureTokenEndpointError)
    return new SignInError(
      'The token endpoint is plain http, and not on this machine. Nothing was sent to it.',
    );
  if (last && !isSuccess(last)) {
    const isUnregistered = error instanceof RegistrationRejectedError;
    const wantsClient = isUnregistered || (error instanceof OAuthError && error.code === 'invalid_client');
    const body = last.bodyStart && `: ${oneLine(last.bodyStart, 400)}`;
    const advice = isUnregistered
      ? ' Enter a client id; or, if the server has no OAuth, paste its token beside the address.'
      : '';
    return new SignInError(`${last.request.url} answered ${statusLine(last)}${body}.${advice}`, {
      wantsClient,
    });
  }
  if (error instanceof ZodError) {
    const faults = error.issues.map(({ path, message }) => `${path.join('.') || 'the body'}: ${message}`);
    return new SignInError(`The answer is not a valid OAuth response. ${oneLine(faults.join('; '), 400)}.`);
  }
  if (error instanceof SyntaxError && last)
    return new SignInError(`The answer of ${last.request.url} is not JSON.`);
  return new SignInError(oneLine(error instanceof Error ? error.message : String(error), 400));
}

const isUnanswered = ({ response, close }: Exchange): boolean => !response?.status || close?.by !== 'server';

async function explainNoAnswer(
  { request, response, close, vantage }: Exchange,
  live: LiveConnection,
): Promise<SignInError> {
  const { method, url } = request;
  if (response?.status === 0)
    return new SignInError(
      `${url} redirects, and a page cannot see where to. The redirect was not followed.`,
    );
  const mayBeBlocked = !response && close?.by === 'network' && vantage.blindSpots.includes('preflights');
  if (!mayBeBlocked || !(await isListening(url, new Probes(live))))
    return new SignInError(`No answer came from ${url}${inParentheses(close?.reason)}.`);
  return new SignInError(
    `CORS probably blocks this page from ${method} ${url}. Add these headers there, ${COMPANION_ADVICE}, or paste a bearer token.`,
    {
      fix: `Access-Control-Allow-Origin: ${live.pageOrigin}\nAccess-Control-Allow-Headers: Authorization, Content-Type`,
    },
  );
}

function explainIssuer({ kind, expected, received }: IssuerMismatchError): SignInError {
  const named = received === undefined ? 'no issuer' : `the issuer “${oneLine(received, 200)}”`;
  return new SignInError(
    kind === 'metadata'
      ? `The metadata names ${named}, but was fetched for “${expected}”. The two must be the same, byte for byte.`
      : `The redirect names ${named}, but “${expected}” was expected. It may come from another server, so it was not used.`,
  );
}
