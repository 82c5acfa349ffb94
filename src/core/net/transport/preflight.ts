/**
 * A page cannot see the browser's CORS preflight, so the relay repeats it to learn whether a request was blocked.
 * https://fetch.spec.whatwg.org/#cors-preflight-fetch
 */
import { headerValue } from '../../capture/headers';
import type { Header, ResponseRecord } from '../../capture/records';
import type { HttpRequest } from '../ports';

const SAFE_METHODS = ['get', 'head', 'post'];

const unsafeHeaderNames = (headers: Header[]): string[] =>
  headers
    .map(([name]) => name.toLowerCase())
    .filter((name) => !/^(accept|(accept|content)-language)$/.test(name))
    .sort();

export function preflightFor(
  { method, url, headers }: HttpRequest,
  pageOrigin: string,
): HttpRequest & { purpose: string } {
  return {
    method: 'OPTIONS',
    url,
    headers: [
      ['Origin', pageOrigin],
      ['Access-Control-Request-Method', method],
      ['Access-Control-Request-Headers', unsafeHeaderNames(headers).join(',')],
    ],
    purpose: 'the browser’s preflight',
  };
}

/** Returns a reason only if the server's CORS settings certainly block the request. */
export function whyPreflightRefuses(
  response: Pick<ResponseRecord, 'status' | 'headers'>,
  method: string,
  headers: Header[],
  pageOrigin: string,
): string | undefined {
  const allowed = (what: string): string[] =>
    response.headers
      .filter(([name]) => name.toLowerCase() === `access-control-allow-${what}`)
      .flatMap(([, value]) => value.toLowerCase().split(','))
      .map((item) => item.trim());
  // A server without CORS support answers with one of these. A 5xx says nothing about the earlier preflight.
  if ([400, 401, 403, 405].includes(response.status)) return `The CORS preflight gets ${response.status}.`;
  if (response.status < 200 || response.status > 299) return undefined;
  if (!['*', pageOrigin].includes(headerValue(response.headers, 'access-control-allow-origin') ?? '')) {
    return `Access-Control-Allow-Origin does not name ${pageOrigin}.`;
  }
  const methods = [...SAFE_METHODS, ...allowed('methods')];
  if (!methods.includes('*') && !methods.includes(method.toLowerCase()))
    return `Access-Control-Allow-Methods lacks ${method}.`;
  // By the standard, "*" excludes Authorization. Browsers differ, though, and a doubt must not lead to a second send.
  const names = allowed('headers');
  const missing = names.includes('*')
    ? []
    : unsafeHeaderNames(headers).filter((name) => !names.includes(name));
  return missing.length > 0 ? `Access-Control-Allow-Headers lacks ${missing.join(', ')}.` : undefined;
}
