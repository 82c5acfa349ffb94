import { isSecretName } from '../../capture/headers';
import { secretsOfParameters } from '../../capture/masking/known/address-secrets';
import { maskHeader } from '../../capture/masking/mask-record';
import { maskBytes, type Secrets } from '../../capture/masking/secrets';
import { REDACTED, STAND_IN } from '../../capture/masking/stand-ins';
import type { Header } from '../../capture/records';
import { encodeUtf8, utf8Text } from '../../framing/bytes';
import { normalUrl, type SnippetRequest } from './write';

const USER_INFO = /^(\w+:\/\/)[^/?#]*@/;
const PARAMETER = /(?<=[?&#])([^?&#=]+)=[^&#]*/g;

/** Masks a request for a snippet. In the address and the headers, each secret becomes `REDACTED`. */
export function redacted({ method, url, headers, body }: SnippetRequest, secrets: Secrets): SnippetRequest {
  const text = utf8Text(body);
  return {
    method,
    url: redactUrl(url, secrets),
    headers: headers.map((header) => redactHeader(header, secrets)),
    body: text === undefined ? maskBytes(body, secrets) : encodeUtf8(secrets.text(text)),
  };
}

/**
 * The URL is normalised first, as the snippet's will be, since that can reveal a secret: `https:token@host`. The rest
 * works on the text, since URLSearchParams would respell the other parameters.
 */
function redactUrl(url: string, secrets: Secrets): string {
  return normalUrl(secrets.text(url))
    .replace(STAND_IN, REDACTED)
    .replace(USER_INFO, `$1${REDACTED}@`)
    .replace(PARAMETER, (parameter, name: string) => {
      const [secret] = secretsOfParameters(`?${parameter}`);
      // Giving it a stand-in lists its name among what was left out.
      if (secret && !parameter.includes(REDACTED)) secrets.standIn(...secret);
      return secret ? `${name}=${REDACTED}` : parameter;
    });
}

/** A scheme stays, so that the reader knows what kind of credential to put back. */
function redactHeader(header: Header, secrets: Secrets): Header {
  const [name, masked] = maskHeader(header, secrets);
  const scheme = /^(?:Bearer|Basic) /i.exec(masked)?.[0] ?? '';
  return [name, isSecretName(name) ? scheme + REDACTED : masked.replace(STAND_IN, REDACTED)];
}
