import type { Header } from './records';

export function headerValue(headers: Header[] | undefined, name: string): string | undefined {
  return headers?.find(([candidate]) => candidate.toLowerCase() === name.toLowerCase())?.[1];
}

/** The Content-Type without its parameters, in lower case; empty when there is none. */
export function mediaType(headers: Header[] | undefined): string {
  return (headerValue(headers, 'content-type') ?? '').split(';')[0]!.trim().toLowerCase();
}

/** `overrides` replace headers of the same name. */
export function mergeHeaders(headers: Header[], overrides: Header[]): Header[] {
  return [...headers.filter(([name]) => headerValue(overrides, name) === undefined), ...overrides];
}

export const isCredentialHeader = (name: string): boolean =>
  /auth(?!enticate|or$)|cookie|token|secret|passw|credential|(api|access|subscription|private)[-_]?key/i.test(
    name,
  );
