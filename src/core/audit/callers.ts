import { headerValue, isSecretName, mergeHeaders } from '../capture/headers';
import { keysInPath } from '../capture/masking/known/address-secrets';
import { isUsersSecret } from '../capture/masking/known/given-secrets';
import type { Header } from '../capture/records';
import { UsageError } from '../net/usage-error';
import type { Probe } from './prober';

type Caller = Omit<Probe, 'purpose'>;

/** The identities under which an audit sends its probes. */
export interface Callers {
  user: Caller;
  /** Absent if the user gave nothing that could be a credential, or it cannot be taken out of the address. */
  nobody: Caller | undefined;
  /** Has a credential that was made up, which tells a server with optional sign-in from one with none. */
  impostor: Caller | undefined;
  second: Caller | undefined;
  hasKeyInPath: boolean;
}

/** The user's values for these would override a probe's, and the audit would then end the user's own session. */
const PROBES_OWN = /^(origin|mcp-session-id)$/i;
const MADE_UP = 'wirelens-audit-invalid';

function withSecretParameters(address: string, value: string | undefined): string {
  const url = new URL(address);
  for (const name of [...url.searchParams.keys()].filter(isSecretName)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  return url.href;
}

const madeUp = ([name, value]: Header): Header => [
  name,
  (/^\w+ /.exec(value) ?? (/^cookie$/i.test(name) ? /^[^=]*=/.exec(value) : undefined) ?? [''])[0] + MADE_UP,
];

/** If no header looks like a credential, `nobody` drops them all, since any of them may be one. */
export function callersFor(url: string, given: Header[], second: Header[]): Callers {
  const headers = given.filter(([name]) => !PROBES_OWN.test(name));
  if (second.length > 0 && second.every(([name, value]) => headerValue(headers, name) === value))
    throw new UsageError('The second credential is the same as the first. Give another user’s.');
  const isCredential = (header: Header): boolean =>
    isUsersSecret(header) || headerValue(second, header[0]) !== undefined;
  const others = headers.filter((header) => !isCredential(header));
  const forged = headers.filter(isCredential).map(madeUp);
  const bareUrl = withSecretParameters(url, undefined);
  const hasKeyInPath = forged.length === 0 && keysInPath(url).length > 0;
  const isInQuery = bareUrl !== url;
  return {
    user: { url, userHeaders: headers },
    nobody:
      !hasKeyInPath && (headers.length > 0 || isInQuery)
        ? { url: bareUrl, userHeaders: forged.length > 0 || isInQuery ? others : [] }
        : undefined,
    impostor:
      forged.length > 0 || isInQuery
        ? { url: withSecretParameters(url, MADE_UP), userHeaders: [...others, ...forged] }
        : undefined,
    second:
      second.length > 0 && !hasKeyInPath
        ? { url: bareUrl, userHeaders: mergeHeaders(others, second) }
        : undefined,
    hasKeyInPath,
  };
}
