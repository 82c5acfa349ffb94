import { memoized } from './memoized';
import type { Header, RequestRecord, ResponseRecord } from './records';

export function headerValue(headers: Header[] | undefined, name: string): string | undefined {
  for (let index = 0; index < (headers?.length ?? 0); index++) {
    const candidate = headers![index]![0];
    if (
      candidate.length === name.length &&
      (candidate === name || candidate.toLowerCase() === name.toLowerCase())
    )
      return headers![index]![1];
  }
  return undefined;
}

/** Without its parameters, and in lower case. */
export const plainType = memoized((type) => type.split(';')[0]!.trim().toLowerCase());

/** The Content-Type in plain form; empty when there is none. */
export const mediaType = (headers: Header[] | undefined): string =>
  plainType(headerValue(headers, 'content-type') ?? '');

export const GRPC_TYPE = 'application/grpc';

/** Whether these are the headers of a gRPC request or response. */
export const isGrpc = (headers: Header[] | undefined): boolean =>
  /^application\/grpc(\+proto)?$/.test(mediaType(headers));

/** Whether a body is cut into messages as gRPC's is, each compressed by itself. They need not be protobuf. */
export const hasGrpcFraming = (headers: Header[] | undefined): boolean =>
  /^application\/(grpc(-web)?(\+\w+)?|connect\+\w+)$/.test(mediaType(headers));

interface Answered {
  response?: Pick<ResponseRecord, 'status' | 'headers'> | undefined;
  close?: { trailers?: Header[] | undefined } | undefined;
}

const GRPC_REFUSALS: Record<string, number> = { 7: 403, 8: 429, 13: 500, 14: 503, 16: 401 };

/** A response's HTTP status, or the one that it stands for. gRPC refuses a call with 200, and a status of its own. */
export function accessStatus({ response, close }: Answered): number {
  const code = headerValue(close?.trailers, 'grpc-status') ?? headerValue(response?.headers, 'grpc-status');
  return (response?.status === 200 && GRPC_REFUSALS[Number(code)]) || (response?.status ?? 0);
}

/** How a body is compressed, such as `gzip` or `gzip, br`. Empty if it is not. */
export function codingOf(headers: Header[]): string {
  if (headerValue(headers, 'content-encoding') === undefined) return '';
  return headers
    .filter(([name]) => name.toLowerCase() === 'content-encoding')
    .flatMap(([, value]) => value.toLowerCase().split(','))
    .map((coding) => coding.trim().replace(/^x-/, ''))
    .filter((coding) => coding !== '' && coding !== 'identity')
    .join(', ');
}

/** Whether the network undoes such a coding before the body is recorded. */
export const isKnownCoding = (coding: string): boolean => /^((gzip|deflate|br|zstd)(, |$))*$/.test(coding);

/** `overrides` replace headers of the same name. */
export function mergeHeaders(headers: Header[], overrides: Header[]): Header[] {
  return [...headers.filter(([name]) => headerValue(overrides, name) === undefined), ...overrides];
}

const CREDENTIAL_NAME =
  /auth(?!enticat|or$|ority)|cookie|token|secret|passw|credential|signature|(api|access|subscription|private)[-_]?key/i;
/** These speak of credentials, or count another kind of token. */
const HARMLESS_NAME = /^access-control-|rate-?limit|tokens$/i;
const SHORT_NAME = /session|(^|[-_])(key|auth|sig|code|jwt|pass|pwd|sid)$|^code_verifier$|assertion$/i;

export const isCredentialHeader = memoized((name) => CREDENTIAL_NAME.test(name) && !HARMLESS_NAME.test(name));

/** Whether a header or a URL's parameter holds a secret. It errs towards yes, since captures end up in bug reports. */
export const isSecretName = memoized((name) => isCredentialHeader(name) || SHORT_NAME.test(name));

export const sessionIn = (headers: Header[] | undefined): string | undefined =>
  headerValue(headers, 'mcp-session-id');

/** HTTP/2 forbids these, or has a pseudo-header in their place. */
const HTTP1_ONLY =
  /^(host|connection|keep-alive|proxy-connection|transfer-encoding|upgrade|http2-settings)$/i;

export const forHttp2 = (headers: Header[]): Header[] => headers.filter(([name]) => !HTTP1_ONLY.test(name));

/** Those of a request's own headers that went out. A tapped client did send all of its own. */
export const sentHeaders = ({ headers, isObserved }: RequestRecord, response?: ResponseRecord): Header[] =>
  response?.isHttp2 && !isObserved ? forHttp2(headers) : headers;
